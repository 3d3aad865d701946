#!/usr/bin/env python3
"""Build WeakShop.ipa and SoundShop.ipa."""

import argparse
import hashlib
import plistlib
import re
import string
import struct
import subprocess
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import apple_platform
import swift_build

SAMPLES = Path(__file__).resolve().parent
SDK_VERSION = "26.0"
XCODE_KEYS: dict[str, Any] = {
    "BuildMachineOSBuild": "25A354",
    "CFBundleSupportedPlatforms": ["iPhoneOS"],
    "DTCompiler": "com.apple.compilers.llvm.clang.1_0",
    "DTPlatformBuild": "23A339",
    "DTPlatformName": "iphoneos",
    "DTPlatformVersion": SDK_VERSION,
    "DTSDKBuild": "23A339",
    "DTSDKName": f"iphoneos{SDK_VERSION}",
    "DTXcode": "2600",
    "DTXcodeBuild": "17A324",
    "UIDeviceFamily": [1],
}
FRAMEWORK = "Frameworks/ParcelTrack.framework"
EXTENSION = "PlugIns/CouponKeyboard.appex"
ZIP_TIME = (2026, 1, 15, 9, 0, 0)
BASE62 = string.digits + string.ascii_uppercase + string.ascii_lowercase
MH_PIE = 0x200000


@dataclass(frozen=True)
class Target:
    """A folder of sources that becomes one bundle."""

    folder: str
    place_in_app: str
    compiler_flags: str
    linker_flags: str
    position_independent: bool = True


@dataclass(frozen=True)
class App:
    folder: str
    minimum_os: str
    certificate_kind: str
    icon_colour: bytes
    targets: tuple[Target, ...]  # Nested code first: the app links against it and seals it.

    @property
    def name(self) -> str:
        return f"{self.folder}Shop"

    @property
    def made_up_path(self) -> str:
        return f"/Users/dana/Projects/{self.name}"


@dataclass(frozen=True)
class Identity:
    team: str
    key: Path
    certificate: Path


AS_FRAMEWORK = "-dylib -install_name @rpath/ParcelTrack.framework/ParcelTrack"
AS_EXTENSION = "-application_extension -e _NSExtensionMain -rpath @executable_path/../../Frameworks"
AS_APP = "-rpath @executable_path/Frameworks"
HARDENED = "-fobjc-arc -fstack-protector-all"
MODERN_AND_STRIPPED = "-fixup_chains -objc_relative_method_lists -S -x"
RESTRICTED = "-sectcreate __RESTRICT __restrict /dev/null -exported_symbol __mh_execute_header"

WEAK = App(
    folder="Weak",
    minimum_os="12.0",
    certificate_kind="Development",
    icon_colour=bytes.fromhex("d1453b"),
    targets=(
        Target(
            "ParcelTrack",
            FRAMEWORK,
            "-fno-objc-arc -fno-objc-convert-messages-to-runtime-calls -fno-stack-protector",
            f"{AS_FRAMEWORK} -no_fixup_chains -segprot __DATA rwx rwx",
        ),
        Target(
            "CouponKeyboard", EXTENSION, "-fobjc-arc", f"{AS_EXTENSION} -no_fixup_chains", position_independent=False
        ),
        Target(
            "App",
            ".",
            "-fobjc-arc -fstack-protector-strong -g",
            f"-rpath /private/var/tmp/Frameworks {AS_APP} -no_fixup_chains",
        ),
    ),
)
SOUND = App(
    folder="Sound",
    minimum_os="26.0",
    certificate_kind="Distribution",
    icon_colour=bytes.fromhex("2e8b57"),
    targets=(
        Target("ParcelTrack", FRAMEWORK, HARDENED, f"{AS_FRAMEWORK} {MODERN_AND_STRIPPED}"),
        Target("CouponKeyboard", EXTENSION, HARDENED, f"{AS_EXTENSION} {MODERN_AND_STRIPPED} {RESTRICTED}"),
        Target("App", ".", HARDENED, f"{AS_APP} {MODERN_AND_STRIPPED} {RESTRICTED}"),
    ),
)


def run(words: str, *arguments: str | Path, cwd: Path | None = None) -> bytes:
    """Run `words`, split at spaces, followed by `arguments`, kept whole."""
    return subprocess.run([*words.split(), *arguments], cwd=cwd, check=True, stdout=subprocess.PIPE).stdout


def read_plist(path: Path) -> dict[str, Any]:
    return dict(plistlib.loads(path.read_bytes()))


def random_looking(seed: str, length: int) -> str:
    return "".join(BASE62[byte % 62] for byte in hashlib.shake_128(seed.encode()).digest(length))


def made_up_secrets() -> dict[str, str]:
    """Assembled here so that no source file holds a whole token. Only the private key differs between builds."""
    github = random_looking("github", 30)
    checksum = "".join(BASE62[zlib.crc32(github.encode()) // 62**place % 62] for place in reversed(range(6)))
    return {
        "GITHUB_TOKEN": "ghp_" + github + checksum,
        "STRIPE_KEY": "sk_live_" + random_looking("stripe", 24),
        "MAPS_KEY": "AIzaSy" + random_looking("maps", 33),
        "CLIENT_SECRET": random_looking("client", 40),
        "DATABASE_PASSWORD": random_looking("database", 20),
        "PRIVATE_KEY": run("openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256").decode().strip(),
    }


def make_identity(app: App, work: Path) -> Identity:
    team = read_plist(SAMPLES / app.folder / "App/Profile.plist")["TeamIdentifier"][0]
    identity = Identity(team, work / "key.pem", work / "certificate.pem")
    run("openssl genpkey -quiet -algorithm RSA -pkeyopt rsa_keygen_bits:2048 -out", identity.key)
    certificate = run(
        "openssl req -x509 -days 7500 -addext keyUsage=digitalSignature -addext extendedKeyUsage=codeSigning -subj",
        f"/CN=Sample {app.certificate_kind}: {app.name} Ltd ({team})/OU={team}/O={app.name} Ltd",
        "-key",
        identity.key,
    )
    identity.certificate.write_bytes(certificate)
    return identity


def compile_swift(app: App, target: Target, work: Path) -> list[Path]:
    """Return the object file and its stubs, if the target has Swift."""
    folder = SAMPLES / app.folder / target.folder
    sources = sorted(folder.glob("*.swift"))
    if not sources:
        return []
    flags = ["-O", "-warnings-as-errors", "-file-prefix-map", f"{SAMPLES}={app.made_up_path}"]
    if (folder / "Bridging.h").exists():
        flags += ["-import-objc-header", str(folder / "Bridging.h")]
    return swift_build.compile_module(app.name, sources, work / target.folder / "Swift.o", flags, app.minimum_os)


def compile_sources(app: App, target: Target, secrets: dict[str, str], work: Path) -> list[Path]:
    """Return the object files, relative to `work`."""
    objects = []
    (work / target.folder).mkdir()
    for source in sorted((SAMPLES / app.folder / target.folder).glob("*.[cm]")):
        output = Path(target.folder, f"{source.stem}.o")
        command = f"clang -target arm64-apple-ios{app.minimum_os} -Wno-incompatible-sysroot -c"
        command += f" -O1 -Wall -Werror -fno-builtin -ISDK {target.compiler_flags}"
        command += f' -DGITHUB_TOKEN="{secrets["GITHUB_TOKEN"]}"'
        run(command, f"-ffile-prefix-map={SAMPLES}={app.made_up_path}", source, "-o", work / output, cwd=SAMPLES)
        objects.append(output)
    return objects


def link(app: App, target: Target, inputs: list[Path], executable: Path, work: Path) -> None:
    run(
        f"ld64.lld-19 -arch arm64 -platform_version ios {app.minimum_os} {SDK_VERSION} -fatal_warnings "
        f"-dead_strip_dylibs -headerpad 1000 -oso_prefix . {target.linker_flags}",
        *inputs,
        *sorted((SAMPLES / "SDK").glob("*.tbd")),
        "-o",
        executable,
        cwd=work,
    )
    if not target.position_independent:
        clear_pie_flag(executable)


def clear_pie_flag(executable: Path) -> None:
    """The linker ignores -no_pie for arm64."""
    image = bytearray(executable.read_bytes())
    (flags,) = struct.unpack_from("<I", image, 24)
    struct.pack_into("<I", image, 24, flags & ~MH_PIE)
    executable.write_bytes(image)


def copy_resources(resources: Path, bundle: Path, secrets: dict[str, str]) -> None:
    """Copy text files, replacing each `$(NAME)` with that secret."""
    for source in filter(Path.is_file, resources.rglob("*")):
        copy = bundle / source.relative_to(resources)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(re.sub(r"\$\((\w+)\)", lambda match: secrets[match[1]], source.read_text()))


def icon(colour: bytes) -> bytes:
    """A white shopping bag on `colour`, as a PNG."""
    side = 120

    def pixel(x: int, y: int) -> bytes:
        in_bag = 48 <= y < 96 and abs(x - 60) < 24 + (y - 48) // 8
        in_handle = y < 48 and 12**2 <= (x - 60) ** 2 + (y - 44) ** 2 < 17**2
        return b"\xff\xff\xff" if in_bag or in_handle else colour

    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    rows = b"".join(b"\0" + b"".join(pixel(x, y) for x in range(side)) for y in range(side))
    header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def signed_profile(source: Path, identity: Identity, work: Path) -> bytes:
    certificate = run("openssl x509 -outform DER -in", identity.certificate)
    content = work / "profile.plist"
    content.write_bytes(plistlib.dumps(read_plist(source) | {"DeveloperCertificates": [certificate]}))
    keys = ("-signer", identity.certificate, "-inkey", identity.key)
    return run("openssl cms -sign -nodetach -binary -nosmimecap -outform DER -in", content, *keys)


def sign(bundle: Path, entitlements: Path | None, identity: Identity) -> None:
    apple_platform.sign(
        bundle,
        signer=apple_platform.Signer(pem=apple_platform.PemKey(files=[identity.key, identity.certificate])),
        entitlements_xml_file=entitlements,
        team_name=identity.team,
        shallow=True,
        timestamp_url="none",  # The default contacts Apple.
    )


def write_ipa(payload: Path, executables: list[Path], ipa: Path) -> None:
    with zipfile.ZipFile(ipa, "w") as archive:
        for path in [payload, *sorted(payload.rglob("*"))]:
            name = path.relative_to(payload.parent).as_posix()
            if path.is_dir():
                entry = zipfile.ZipInfo(f"{name}/", ZIP_TIME)
                entry.external_attr = 0o40755 << 16
                archive.writestr(entry, b"")
            else:
                entry = zipfile.ZipInfo(name, ZIP_TIME)
                entry.external_attr = (0o100755 if path in executables else 0o100644) << 16
                archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)


def build(app: App, ipa: Path, work: Path) -> None:
    secrets = made_up_secrets()
    identity = make_identity(app, work)
    root = work / "Payload" / f"{app.name}.app"
    root.mkdir(parents=True)
    (root / "PkgInfo").write_text("APPL????")
    (root / "AppIcon60x60@2x.png").write_bytes(icon(app.icon_colour))

    executables = []
    for target in app.targets:
        sources = SAMPLES / app.folder / target.folder
        bundle = root / target.place_in_app
        bundle.mkdir(parents=True, exist_ok=True)
        info = read_plist(sources / "Info.plist") | XCODE_KEYS | {"MinimumOSVersion": app.minimum_os}
        (bundle / "Info.plist").write_bytes(plistlib.dumps(info, fmt=plistlib.FMT_BINARY))
        copy_resources(sources / "Resources", bundle, secrets)

        executables.append(bundle / info["CFBundleExecutable"])
        frameworks = [root / FRAMEWORK / "ParcelTrack"] if bundle == root else []
        objects = compile_sources(app, target, secrets, work) + compile_swift(app, target, work)
        link(app, target, objects + frameworks, executables[-1], work)

        if target.place_in_app == FRAMEWORK:
            sign(bundle, None, identity)
        else:
            (bundle / "embedded.mobileprovision").write_bytes(signed_profile(sources / "Profile.plist", identity, work))
            sign(bundle, sources / "Entitlements.plist", identity)
    write_ipa(root.parent, executables, ipa)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=SAMPLES, help="folder for the IPAs (default: Samples)")
    output: Path = parser.parse_args().output
    output.mkdir(parents=True, exist_ok=True)
    for app in (WEAK, SOUND):
        ipa = output / f"{app.name}.ipa"
        with tempfile.TemporaryDirectory() as work:
            build(app, ipa, Path(work).resolve())
        print(ipa)


if __name__ == "__main__":
    main()

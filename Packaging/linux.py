"""Copy the shared libraries that the executables load, and take their notices from the Debian packages."""

import platform
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

from bundled import LIBRARIES, Bundle, Notice

# The C and C++ runtimes stay the system's own, as they must match its loader and its name services.
SYSTEM_LIBRARY = re.compile(r"(ld-linux[\w-]*|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+))\.so\.\d+")
# Debian 12's libstdc++ first came with this glibc, and a wheel's tag stands for both.
OLDEST_GLIBC_MINOR = 35
COMMON_LICENSES = Path("/usr/share/common-licenses")


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def loaded_libraries(executables: list[Path]) -> dict[str, Path]:
    """Where the loader finds each library, direct or not, that is not the system's own."""
    libraries = {}
    for name, path in re.findall(r"^\t(\S+) => (.+?)(?: \(0x\w+\))?$", output("ldd", *executables), re.MULTILINE):
        if path == "not found":
            raise SystemExit(f"The executables need {name}, which is not installed.")
        if not SYSTEM_LIBRARY.fullmatch(Path(name).name):
            libraries[name] = Path(path).resolve()
    return libraries


def named_libraries(executables: list[Path]) -> dict[str, Path]:
    """The installed libraries whose versioned names stand in the executables, as they must for `dlopen`."""
    names = {name for path in executables for name in re.findall(rb"\0(lib[\w+.-]+\.so\.\d+)(?=\0)", path.read_bytes())}
    installed = re.findall(r"^\t(\S+) \(libc6,[^)]*64[^)]*\) => (.+)$", output("/sbin/ldconfig", "-p"), re.MULTILINE)
    libraries = {name: Path(path).resolve() for name, path in reversed(installed)}
    wanted = {name.decode() for name in names if not SYSTEM_LIBRARY.fullmatch(name.decode())}
    if missing := wanted - set(libraries):
        raise SystemExit(f"The executables need {', '.join(sorted(missing))}, which is not installed.")
    return {name: libraries[name] for name in wanted}


def owning_package(library: Path) -> str:
    # dpkg may know a file of /usr/lib as one of /lib.
    paths = [str(library), str(library).removeprefix("/usr")]
    search = subprocess.run(["dpkg-query", "--search", *paths], capture_output=True, text=True, check=False)
    if not search.stdout:
        raise SystemExit(f"{library} belongs to no Debian package, so its licence is unknown. Is this a debug build?")
    return search.stdout.partition(": ")[0]


def notices(libraries: dict[str, Path]) -> list[Notice]:
    names_by_package = defaultdict(list)
    for name, path in sorted(libraries.items()):
        names_by_package[owning_package(path)].append(name)

    found = []
    for package, names in sorted(names_by_package.items()):
        source = output("dpkg-query", "--show", "--showformat=${source:Package}=${source:Version}", package)
        heading = f"{', '.join(names)}\nFrom Debian's package {package}. Its source code: apt-get source {source}"
        text = Path("/usr/share/doc", package.partition(":")[0], "copyright").read_text(errors="replace")
        found.append(Notice(heading, text))

    # Debian's notices point to the text of a common licence instead of repeating it.
    cited = {name for notice in found for name in re.findall(r"common-licenses/([\w.-]*\w)", notice.text)}
    texts = [path for path in sorted(COMMON_LICENSES.iterdir()) if path.name in cited]
    return found + [Notice(str(path), path.read_text()) for path in texts]


def platform_tag(files: list[Path]) -> str:
    needed = re.findall(r"\bGLIBC_2\.(\d+)", output("objdump", "--private-headers", *files))
    return f"manylinux_2_{max([OLDEST_GLIBC_MINOR, *map(int, needed)])}_{platform.machine()}"


def bundle(tree: Path) -> Bundle:
    executables = sorted((tree / "bin").iterdir())
    named = named_libraries(executables)
    libraries = named | loaded_libraries([*executables, *named.values()])
    found = notices(libraries)
    folder = tree / LIBRARIES
    folder.mkdir(parents=True)
    for name, path in libraries.items():
        shutil.copyfile(path, folder / name)

    # Unlike DT_RUNPATH, DT_RPATH also serves the libraries' own dependencies, so the libraries stay unmodified.
    for executable in executables:
        output("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/../{LIBRARIES}", executable)
    outside = [name for name, path in loaded_libraries(executables).items() if path.parent != folder.resolve()]
    if outside:
        raise SystemExit(f"These would still be loaded from the system: {', '.join(outside)}")
    return Bundle(platform_tag([*executables, *folder.iterdir()]), found)

"""The packing scripts, on a small C program in ipascan's place. `make packages` tries the real packages."""

import hashlib
import re
import subprocess
import sys
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

PACKAGING = Path(__file__).resolve().parents[2] / "Packaging"
PROGRAM = """
#include <dlfcn.h>
#include <stdio.h>
int main(void) {
#ifdef ON_DEMAND
    if (!dlopen(ON_DEMAND, RTLD_NOW)) return 1;
#endif
    puts("ipascan 9.8.7");
}
"""


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)


class Packing(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.dist = self.folder / "dist"

    def compile(self, output, *flags):
        output.parent.mkdir(parents=True, exist_ok=True)
        compiled = run("gcc", "-x", "c", "-", "-o", output, "-Wl,--no-as-needed", *flags, input=PROGRAM)
        self.assertEqual(compiled.returncode, 0, compiled.stderr)

    def pack(self, *flags):
        self.compile(self.folder / "tree/bin/ipascan", *flags)
        return run(sys.executable, PACKAGING / "portable.py", self.folder / "tree", self.dist)

    def test_the_archive_carries_direct_and_indirect_libraries_with_their_notices(self):
        archive, _ = self.pack("-lzip", "-lplist-2.0").stdout.split()
        with tarfile.open(archive) as members:
            members.extractall(self.folder / "elsewhere")
        tree = self.folder / "elsewhere/ipascan-9.8.7"
        loaded = dict(re.findall(r"(lib[\w-]+)\S* => (\S+)", run("ldd", tree / "bin/ipascan").stdout))
        outside = {name for name, path in loaded.items() if not path.startswith(str(tree))}
        self.assertEqual(outside - {"libm"}, {"libc"})
        self.assertLessEqual({"libzip", "libz", "libplist-2"}, set(loaded))

        notices = (tree / "share/doc/ipascan/THIRD-PARTY-NOTICES.txt").read_text()
        self.assertEqual([path.name for path in (tree / "lib/ipascan").iterdir() if path.name not in notices], [])
        self.assertIn("apt-get source libplist=", notices)
        self.assertIn("GNU LESSER GENERAL PUBLIC LICENSE", notices)

    def test_the_wheel_holds_the_native_executable_and_the_notices(self):
        _, wheel = self.pack("-lzip").stdout.split()
        with zipfile.ZipFile(wheel) as members:
            command = members.getinfo("ipascan-9.8.7.data/scripts/ipascan")
            self.assertEqual(members.read(command)[:4], b"\x7fELF")
            self.assertEqual(command.external_attr >> 16 & 0o777, 0o755)
            self.assertIn(b"libzip", members.read("ipascan-9.8.7.dist-info/THIRD-PARTY-NOTICES.txt"))
            self.assertIn(b"data/lib/ipascan/libzip.so", members.read("ipascan-9.8.7.dist-info/RECORD"))

    def test_a_library_that_is_loaded_on_demand_comes_along_with_its_own(self):
        self.pack('-DON_DEMAND="libdwarf.so.1"')
        loading = run(self.folder / "tree/bin/ipascan", env={"LD_DEBUG": "libs"}).stderr
        loaded = [Path(path).resolve() for path in re.findall(r"calling init: (.*)", loading)]
        bundled = {path.name for path in loaded if path.is_relative_to(self.folder)}
        self.assertEqual(bundled, {"libdwarf.so.1", "libelf.so.1", "libz.so.1"})

    def test_a_library_that_is_not_installed_is_refused(self):
        self.assertIn("need libabsent.so.1", self.pack('-DON_DEMAND="libabsent.so.1"').stderr)

    def test_a_library_of_unknown_licence_is_refused(self):
        self.compile(self.folder / "libown.so", "-shared", "-fPIC")
        packed = self.pack(f"-L{self.folder}", f"-Wl,-rpath,{self.folder}", "-lown")
        self.assertIn("libown.so belongs to no Debian package", packed.stderr)
        self.assertFalse(self.dist.exists())

    def test_the_formula_has_the_address_and_checksum_of_each_archive(self):
        self.dist.mkdir()
        platforms = {"darwin-arm64": "on_arm", "linux-aarch64": "on_arm", "linux-x86_64": "on_intel"}
        for name in platforms:
            (self.dist / f"ipascan-1.2.3-{name}.tar.gz").write_text(name)
        command = [sys.executable, PACKAGING / "formula.py", self.dist, "https://example.com/a/b"]
        self.assertEqual(
            re.findall(r'(on_\w+) do\s+url "(.*)"\s+sha256 "(.*)"', run(*command, "1.2.3").stdout),
            [
                (
                    block,
                    f"https://example.com/a/b/releases/download/v1.2.3/ipascan-1.2.3-{name}.tar.gz",
                    hashlib.sha256(name.encode()).hexdigest(),
                )
                for name, block in platforms.items()
            ],
        )
        self.assertIn("no archive of version 2.0.0", run(*command, "2.0.0").stderr)

#!/usr/bin/env python3
"""Pack what `make install` wrote into a tar archive and a wheel that carry their libraries."""

import argparse
import importlib
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from bundled import NOTICES, Bundle

PROJECT = Path(__file__).resolve().parent.parent
METADATA = """\
Metadata-Version: 2.1
Name: ipascan
Version: {version}
Summary: Security audit of built iOS apps
License: Apache-2.0; the bundled libraries have their own
Description-Content-Type: text/markdown

{readme}"""
WHEEL = """\
Wheel-Version: 1.0
Generator: ipascan
Root-Is-Purelib: false
Tag: py3-none-{platform_tag}
"""


def write_archive(tree: Path, version: str, folder: Path) -> Path:
    def owned_by_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid = entry.gid = 0
        entry.uname = entry.gname = "root"
        return entry

    path = folder / f"ipascan-{version}-{platform.system().lower()}-{platform.machine()}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(tree, f"ipascan-{version}", filter=owned_by_root)
    return path


def write_wheel(tree: Path, version: str, platform_tag: str, folder: Path) -> Path:
    """An installer puts `scripts` in PREFIX/bin and `data` in PREFIX, which restores the tree with no launcher."""
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, f"ipascan-{version}.data")
        shutil.copytree(tree, data / "data")
        (data / "data/bin").rename(data / "scripts")
        info = Path(scratch, f"ipascan-{version}.dist-info")
        info.mkdir()
        (info / "METADATA").write_text(METADATA.format(version=version, readme=(PROJECT / "README.md").read_text()))
        (info / "WHEEL").write_text(WHEEL.format(platform_tag=platform_tag))
        shutil.copy(PROJECT / "LICENSE", info)
        shutil.copy(tree / NOTICES, info)
        command = [sys.executable, "-m", "wheel", "pack", scratch, "--dest-dir", str(folder)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return folder / f"ipascan-{version}-py3-none-{platform_tag}.whl"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="the PREFIX of `make install`, to which the libraries are added")
    parser.add_argument("folder", type=Path, help="where the packages go")
    arguments = parser.parse_args()
    tree, folder = arguments.tree.resolve(), arguments.folder

    os.umask(0o022)
    bundle: Bundle = importlib.import_module("macos" if platform.system() == "Darwin" else "linux").bundle(tree)
    (tree / NOTICES).parent.mkdir(parents=True, exist_ok=True)
    (tree / NOTICES).write_text(bundle.notice_text)
    shutil.copyfile(PROJECT / "LICENSE", (tree / NOTICES).with_name("LICENSE"))
    version = subprocess.check_output([tree / "bin/ipascan", "--version"], text=True).split()[1]

    folder.mkdir(parents=True, exist_ok=True)
    print(write_archive(tree, version, folder))
    print(write_wheel(tree, version, bundle.platform_tag, folder))


if __name__ == "__main__":
    main()

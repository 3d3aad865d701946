#!/usr/bin/env python3
"""Print the Homebrew formula that installs a release's tar archives."""

import argparse
import hashlib
from pathlib import Path
from string import Template

# Homebrew's words for the system and the processor in an archive's name.
SYSTEMS = {"darwin": "macos", "linux": "linux"}
PROCESSORS = {"arm64": "arm", "aarch64": "arm", "x86_64": "intel"}


def downloads(folder: Path, repository: str, version: str) -> str:
    blocks = []
    for system, brew_system in SYSTEMS.items():
        lines = []
        for processor, brew_processor in PROCESSORS.items():
            archive = folder / f"ipascan-{version}-{system}-{processor}.tar.gz"
            if archive.exists():
                lines += [
                    f"    on_{brew_processor} do",
                    f'      url "{repository}/releases/download/v{version}/{archive.name}"',
                    f'      sha256 "{hashlib.sha256(archive.read_bytes()).hexdigest()}"',
                    "    end",
                ]
        if lines:
            blocks.append("\n".join([f"  on_{brew_system} do", *lines, "  end"]))
    if not blocks:
        raise SystemExit(f"{folder} holds no archive of version {version}.")
    return "\n\n".join(blocks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the archives")
    parser.add_argument("repository", help="the address of the repository that has the release")
    parser.add_argument("version")
    arguments = parser.parse_args()
    template = Template(Path(__file__).with_name("ipascan.rb.in").read_text())
    blocks = downloads(arguments.folder, arguments.repository, arguments.version)
    print(template.substitute(repository=arguments.repository, version=arguments.version, downloads=blocks), end="")


if __name__ == "__main__":
    main()

"""Copy the Homebrew libraries that the executables load, with the licence files of their kegs."""

import platform
import re
from collections import defaultdict
from pathlib import Path

from bundled import LIBRARIES, Bundle, Notice
from delocate import delocate_path


def keg_of(library: Path) -> Path:
    """Homebrew keeps each version of a formula in Cellar/NAME/VERSION."""
    for folder in library.parents:
        if folder.parent.parent.name == "Cellar":
            return folder
    raise SystemExit(f"{library} is not from Homebrew, so its licence is unknown.")


def notice(keg: Path, names: list[str]) -> Notice:
    files = [path for path in sorted(keg.iterdir()) if re.match(r"(?i)licen[cs]e|copying|copyright|notice", path.name)]
    if not files:
        raise SystemExit(f"{keg} holds no licence file.")
    heading = f"{', '.join(names)}\nFrom Homebrew's {keg.parent.name} {keg.name}, whose formula names the source code."
    return Notice(heading, "\n\n".join(path.read_text(errors="replace") for path in files if path.is_file()))


def bundle(tree: Path) -> Bundle:
    names_by_keg = defaultdict(list)
    for library in map(Path, sorted(delocate_path(str(tree), str(tree / LIBRARIES), sanitize_rpaths=True))):
        names_by_keg[keg_of(library)].append(library.name)
    # Homebrew builds its libraries for the system that they are installed on.
    major_version = platform.mac_ver()[0].partition(".")[0]
    tag = f"macosx_{major_version}_0_{platform.machine()}"
    return Bundle(tag, [notice(keg, names) for keg, names in sorted(names_by_keg.items())])

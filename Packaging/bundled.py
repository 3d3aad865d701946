"""What a package carries besides ipascan itself, and the notices that must go with it."""

from dataclasses import dataclass
from pathlib import Path

LIBRARIES = Path("lib/ipascan")
NOTICES = Path("share/doc/ipascan/THIRD-PARTY-NOTICES.txt")

INTRODUCTION = """\
ipascan is under the Apache License 2.0; see LICENSE. On Linux its executables include Swift's runtime, which is under
the Apache License 2.0 with the Runtime Library Exception.

The shared libraries in {folder} are other people's work, under the licences below. Each is a file of its own,
which you may replace with another build of that library.
"""


@dataclass(frozen=True)
class Notice:
    heading: str
    text: str


@dataclass(frozen=True)
class Bundle:
    # A wheel's platform tag: the oldest system on which all of the files run.
    platform_tag: str
    notices: list[Notice]

    @property
    def notice_text(self) -> str:
        rule = "=" * 100
        sections = [f"{rule}\n{notice.heading}\n{rule}\n\n{notice.text.strip()}\n" for notice in self.notices]
        return "\n".join([INTRODUCTION.format(folder=LIBRARIES), *sections])

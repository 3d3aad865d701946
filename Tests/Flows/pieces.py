"""The sources, carriers and sinks of one language, read from its TOML file.

A piece of code marks its holes with words in capitals:

    NNNN            The case's number. Every function of a case has `CaseNNNN` or `caseNNNN` in its name.
    SEND            In a source, where the string `value` is handed to the carrier.
    FIRST, SECOND   In a carrier, `value` and a harmless string. A twin has them the other way round.
    SINK(x)         In a carrier, the sink's code, which takes the string `text`.
    ELSEWHERE(x)    In a carrier, a use that is no sink.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Source:
    """It has `statements`, which fit any host, `views` for a SwiftUI view, or only `members` for a view controller."""

    statements: str = ""
    views: str = ""
    members: str = ""
    adopts: str = ""
    touches: str = ""  # A kind of sink that the source's own code calls.

    @property
    def fits_view(self) -> bool:
        return bool(self.statements or self.views)


@dataclass(frozen=True)
class Carrier:
    statements: str
    declarations: str = ""
    framework: str = ""  # Declarations for the second binary.
    views: str = ""  # With these, the host is a SwiftUI view.
    members: str = ""
    adds_constants: bool = False  # Then its twin has a constant too.


@dataclass(frozen=True)
class Host:
    """The type in which a source stands. `members` or `views` wraps a source that is only statements."""

    code: str
    start: str
    adopts: str = ""
    members: str = ""
    views: str = ""


@dataclass(frozen=True)
class Pieces:
    prelude: str
    import_framework: str
    main: str
    send: str
    use: str
    elsewhere: str
    hosts: dict[str, Host]
    sources: dict[str, dict[str, Source]]  # By kind, then by API.
    sinks: dict[str, dict[str, str]]
    carriers: dict[str, Carrier]


@cache
def load(language: str) -> Pieces:
    table = tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text())
    table["hosts"] = {name: Host(**keys) for name, keys in table["hosts"].items()}
    table["carriers"] = {name: Carrier(**keys) for name, keys in table["carriers"].items()}
    table["sources"] = {
        kind: {api: Source(**keys) for api, keys in apis.items()} for kind, apis in table["sources"].items()
    }
    return Pieces(**table)

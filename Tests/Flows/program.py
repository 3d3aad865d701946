"""Put the pieces of an app's cases together into source code."""

import re
from collections.abc import Callable

import pieces
from plan import App, Case


def expand(code: str, hole: str, filling: Callable[[re.Match[str]], str]) -> str:
    """Replace each match of `hole` that has a line to itself, at that line's indentation."""

    def indented(match: re.Match[str]) -> str:
        return "".join(f"{match[1]}{line}\n" for line in filling(match).splitlines())

    return re.sub(rf"^( *){hole}$\n?", indented, code, flags=re.MULTILINE)


def fill(code: str, hole: str, filling: str) -> str:
    return expand(code, hole, lambda _: filling)


def lines(*parts: str) -> str:
    return "\n".join(part.strip("\n") for part in parts if part)


class CaseWriter:
    def __init__(self, language: str, case: Case) -> None:
        self.case = case
        self.pieces = pieces.load(language)
        self.source = self.pieces.sources[case.source][case.source_api]
        self.carrier = self.pieces.carriers[case.carrier]
        self.host = self.pieces.hosts["view" if self.source.views or self.carrier.views else "controller"]

    def in_app(self) -> str:
        case = self.case
        way = f"{case.source} ({case.source_api}), {case.carrier}, {case.sink} ({case.sink_api})"
        heading = f"// {'Twin' if case.is_twin else 'Flow'} NNNN: {way}"
        return self.finished(lines(heading, self.carrier.declarations, self.host_code()))

    def in_framework(self) -> str:
        return self.finished(self.carrier.framework)

    def start(self) -> str:
        return self.finished(self.host.start)

    def host_code(self) -> str:
        members = lines(self.source.members, self.carrier.members)
        views = self.source.views
        if self.source.statements:
            members = lines(members, fill(self.host.members, "BODY", self.source.statements))
            views = fill(self.host.views, "BODY", self.source.statements)
        adopts = self.host.adopts.replace("ARGUMENT", self.source.adopts) if self.source.adopts else ""
        code = self.host.code.replace(" ADOPTS", adopts)
        code = fill(code, "MEMBERS", members)
        code = fill(code, "VIEWS", lines(views, self.carrier.views))
        return fill(code, "SEND", fill(self.pieces.send, "BODY", self.carrier.statements))

    def finished(self, code: str) -> str:
        sink = fill(self.pieces.use, "BODY", self.pieces.sinks[self.case.sink][self.case.sink_api])
        code = expand(code, r"SINK\((.*)\)", lambda match: sink.replace("ARGUMENT", match[2]))
        code = expand(code, r"ELSEWHERE\((.*)\)", lambda match: self.pieces.elsewhere.replace("ARGUMENT", match[2]))
        first, second = ("other", "value") if self.case.is_twin else ("value", "other")
        return code.replace("FIRST", first).replace("SECOND", second).replace("NNNN", f"{self.case.number:04}")


def app_source(app: App) -> str:
    table = pieces.load(app.language)
    writers = [CaseWriter(app.language, case) for case in app.cases]
    imports = table.import_framework if framework_source(app) else ""
    main = fill(table.main, "BODY", lines(*(writer.start() for writer in writers)))
    return "\n\n".join([lines(imports, table.prelude), *(writer.in_app() for writer in writers), main])


def framework_source(app: App) -> str:
    """Empty if no case needs a second binary."""
    code = lines(*(CaseWriter(app.language, case).in_framework() for case in app.cases))
    return code and lines(pieces.load(app.language).prelude, code) + "\n"

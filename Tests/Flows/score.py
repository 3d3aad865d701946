"""Match the flows that ipascan lists for an app to the app's cases."""

import json
import subprocess
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pieces
from plan import CONSTANT, Case

Json = dict[str, Any]


@dataclass(frozen=True)
class Result:
    app: str
    language: str
    level: str
    case: Case
    is_listed: bool
    place: str  # The listed sink, or else the function that holds the sink.

    @property
    def is_wrong(self) -> bool:
        return self.is_listed == self.case.is_twin


def describe(place: Json) -> str:
    return f"{Path(place['path']).name} {place['address']}"


class BuiltApp:
    def __init__(self, folder: Path) -> None:
        record = json.loads((folder / "cases.json").read_text())
        self.folder = folder
        self.language: str = record["language"]
        self.level: str = record["level"]
        self.cases = {keys["number"]: Case(**keys) for keys in record["cases"]}
        self.functions: dict[str, list[tuple[int, list[int]]]] = record["functions"]
        self.sink_functions: dict[str, list[int]] = record["sink_functions"]

    def scan(self, ipascan: str) -> list[Json]:
        command: list[str | Path] = [ipascan, "scan", self.folder / "Matrix.app", "--format", "json"]
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
        if not finished.stdout:
            raise SystemExit(f"{self.folder.name}: ipascan ended with {finished.returncode}: {finished.stderr}")
        return list(json.loads(finished.stdout).get("surface", {}).get("flows", []))

    def cases_at(self, place: Json) -> list[Case]:
        functions = self.functions.get(place.get("path", ""), [])
        index = bisect_right(functions, int(place.get("address", "0"), 16), key=lambda function: function[0])
        return [self.cases[number] for number in functions[index - 1][1]] if index else []

    def cases_of(self, flow: Json) -> list[Case]:
        """The cases with the flow's kinds whose code holds its sink. Where there are several, its trace decides."""
        candidates = [case for case in self.cases_at(flow) if case.kinds == (flow["source"], flow["sink"])]
        for step in flow.get("trace", []):
            candidates = [case for case in candidates if case in self.cases_at(step)] or candidates
        return candidates

    def is_by_the_way(self, flow: Json) -> bool:
        """Whether a flow is true of a case's code, although it is not what the case is about."""
        sources = pieces.load(self.language).sources
        incidental = [(case.source, sources[case.source][case.source_api].touches) for case in self.cases_at(flow)]
        return flow["source"] == CONSTANT or (flow["source"], flow["sink"]) in incidental

    def sink_function(self, case: Case) -> str:
        """There are several where the compiler has copied or split it."""
        places = [
            {"path": path, "address": hex(address)}
            for path, addresses in self.sink_functions.items()
            for address in addresses
        ]
        return ", ".join(describe(place) for place in places if case in self.cases_at(place))

    def judge(self, flows: list[Json]) -> tuple[list[Result], list[str]]:
        """A result for each case, and the listed flows that the code does not have and no twin stands for."""
        listed: dict[Case, str] = {}
        strays = []
        for flow in flows:
            place = describe(flow)
            cases = self.cases_of(flow)
            listed |= dict.fromkeys(cases, place)
            if not cases and not self.is_by_the_way(flow):
                strays.append(f"{self.folder.name}: {flow['source']} to {flow['sink']}, {place}")
        results = []
        for case in self.cases.values():
            place = listed.get(case) or self.sink_function(case)
            results.append(Result(self.folder.name, self.language, self.level, case, case in listed, place))
        return results, strays

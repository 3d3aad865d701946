"""Tables of results, and whether they are good enough."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from score import Result

LEAST_FLOWS = 0.95
MOST_TWINS = 0.02
AXES: dict[str, Callable[[Result], str]] = {
    "carrier": lambda result: f"{result.case.carrier} ({result.language})",
    "source": lambda result: f"{result.case.source} ({result.language} {result.case.source_api})",
    "sink": lambda result: f"{result.case.sink} ({result.language} {result.case.sink_api})",
    "language": lambda result: result.language,
    "level": lambda result: f"{result.level} ({result.language})",
}


@dataclass
class Tally:
    found: int
    flows: int
    listed_twins: int
    twins: int

    @classmethod
    def of(cls, results: list[Result]) -> "Tally":
        flows = [result.is_listed for result in results if not result.case.is_twin]
        twins = [result.is_listed for result in results if result.case.is_twin]
        return cls(sum(flows), len(flows), sum(twins), len(twins))

    @property
    def passes(self) -> bool:
        finds_enough = self.flows > 0 and self.found >= LEAST_FLOWS * self.flows
        return finds_enough and self.listed_twins <= MOST_TWINS * self.twins

    def __str__(self) -> str:
        return (
            f"{self.found} of {self.flows} flows found ({self.found / max(self.flows, 1):.1%}, at least "
            f"{LEAST_FLOWS:.0%} needed), {self.listed_twins} of {self.twins} twins listed "
            f"({self.listed_twins / max(self.twins, 1):.1%}, at most {MOST_TWINS:.0%} allowed)"
        )


def table(axis: str, results: list[Result]) -> str:
    groups = defaultdict(list)
    for result in results:
        groups[AXES[axis](result)].append(result)
    rows = [f"{axis:44} found missed  twins listed"]
    for name, group in sorted(groups.items()):
        tally = Tally.of(group)
        rows.append(f"{name:44} {tally.found:5} {tally.flows - tally.found:6} {tally.listed_twins:6} of {tally.twins}")
    return "\n".join(rows)


def faults(results: list[Result]) -> list[str]:
    lines = []
    for result in results:
        case = result.case
        if result.is_wrong:
            way = f"{case.source} ({case.source_api}), {case.carrier}, {case.sink} ({case.sink_api})"
            lines.append(
                f"{'twin' if case.is_twin else 'miss'} {result.app} Case{case.number:04}: {way}; {result.place}"
            )
    return lines

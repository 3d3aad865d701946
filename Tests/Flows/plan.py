"""Choose the cases, and share them out among apps."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import pieces

LANGUAGES = ("swift", "objc")
LEVELS = ("Onone", "O", "Osize")
CASES_PER_APP = 80
CONSTANT = "constant"


@dataclass(frozen=True)
class Case:
    number: int
    source: str
    source_api: str
    carrier: str
    sink: str
    sink_api: str
    is_twin: bool = False

    @property
    def kinds(self) -> tuple[str, str]:
        return self.source, self.sink


@dataclass(frozen=True)
class App:
    name: str
    language: str
    level: str
    cases: tuple[Case, ...]


def source_apis(language: str, source: str, carrier: str, sink: str) -> list[str]:
    table = pieces.load(language)
    needs_view = bool(table.carriers[carrier].views)
    apis = table.sources[source].items()
    return [api for api, piece in apis if piece.touches != sink and (piece.fits_view or not needs_view)]


def combinations(language: str) -> Iterator[tuple[str, str, str]]:
    """Each carrier with each sink. The sources shift by one for each carrier, so that they meet all of both."""
    table = pieces.load(language)
    sources = [source for source in table.sources if source != CONSTANT]
    for shift, carrier in enumerate(table.carriers):
        for place, sink in enumerate(table.sinks):
            start = (shift + place) % len(sources)
            candidates = sources[start:] + sources[:start]
            yield next(source for source in candidates if source_apis(language, source, carrier, sink)), carrier, sink
        if not table.carriers[carrier].adds_constants:
            yield CONSTANT, carrier, "crypto-key"


def flows(language: str) -> list[Case]:
    """These have even numbers, which leaves the odd ones to their twins. The APIs of a kind take turns."""
    sinks = pieces.load(language).sinks
    turns: Counter[tuple[str, str]] = Counter()

    def take_turn(role: str, kind: str, apis: list[str]) -> str:
        turns[role, kind] += 1
        return apis[turns[role, kind] % len(apis)]

    cases = []
    for index, (source, carrier, sink) in enumerate(combinations(language)):
        source_api = take_turn("source", source, source_apis(language, source, carrier, sink))
        sink_api = take_turn("sink", sink, list(sinks[sink]))
        cases.append(Case(2 * index, source, source_api, carrier, sink, sink_api))
    return cases


def twin(case: Case) -> Case:
    return replace(case, number=case.number + 1, is_twin=True)


def share_out(cases: list[Case]) -> list[list[Case]]:
    """The compiler folds like code into one function. So that a flow through it still belongs to one case, no two
    cases of an app have the same kinds. Constants have too few kinds for that, and are told apart by their traces."""
    groups: list[list[Case]] = []
    for case in random.Random(0).sample(cases, len(cases)):
        for group in groups:
            clashes = case.source != CONSTANT and any(other.kinds == case.kinds for other in group)
            if len(group) < CASES_PER_APP and not clashes:
                group.append(case)
                break
        else:
            groups.append([case])
    return groups


def whole() -> list[App]:
    apps = []
    for language in LANGUAGES:
        cases = flows(language)
        for index, group in enumerate(share_out(cases + [twin(case) for case in cases])):
            ordered = tuple(sorted(group, key=lambda case: case.number))
            apps += [App(f"{language}-{index:02}-{level}", language, level, ordered) for level in LEVELS]
    return apps


def part(seed: int) -> list[App]:
    """One app for each language and level, with a flow and another flow's twin for each carrier."""
    generator = random.Random(seed)
    apps = []
    for language in LANGUAGES:
        cases = flows(language)
        for level in LEVELS:
            chosen: list[Case] = []
            for carrier in pieces.load(language).carriers:
                taken = {case.kinds for case in chosen}
                free = [case for case in cases if case.carrier == carrier and case.kinds not in taken]
                flow, other = generator.sample(free, 2)
                chosen += [flow, twin(other)]
            apps.append(App(f"{language}-seed{seed}-{level}", language, level, tuple(chosen)))
    return apps

"""The matrix must cover what it says, and must tell a right list of flows from a wrong one."""

import re
import unittest
from itertools import product

import owners
import pieces
import plan
import run
from score import BuiltApp
from summary import Tally


class PlanTests(unittest.TestCase):
    def test_every_pair_and_api_has_a_case(self):
        for language in plan.LANGUAGES:
            table, cases = pieces.load(language), plan.flows(language)
            sources = [source for source in table.sources if source != plan.CONSTANT]
            carriers = [name for name, carrier in table.carriers.items() if not carrier.views]
            self.assertEqual({(c.carrier, c.sink) for c in cases}, set(product(table.carriers, table.sinks)))
            self.assertLessEqual(set(product(sources, carriers)), {(c.source, c.carrier) for c in cases})
            self.assertLessEqual(set(product(sources, table.sinks)), {c.kinds for c in cases})
            self.assertEqual(
                {(c.source, c.source_api) for c in cases} | {(c.sink, c.sink_api) for c in cases},
                {(kind, api) for kind, apis in [*table.sources.items(), *table.sinks.items()] for api in apis},
            )

    def test_kinds_are_unique_in_an_app(self):
        for app in plan.whole() + plan.part(1):
            kinds = [case.kinds for case in app.cases if case.source != plan.CONSTANT]
            self.assertEqual(len(kinds), len(set(kinds)), app.name)


class ScoreTests(unittest.TestCase):
    """On Objective-C at -Oz, whose common code is outlined. The flows are made up from the app's symbols."""

    @classmethod
    def setUpClass(cls):
        (folder,) = run.build_all([app for app in plan.part(1) if app.name == "objc-seed1-Osize"], run.CACHE)
        cls.app = BuiltApp(folder)
        cls.symbols = owners.output("llvm-nm-19", folder / "unstripped/Matrix")
        cls.flows = [case for case in cls.app.cases.values() if not case.is_twin]
        cls.twins = [case for case in cls.app.cases.values() if case.is_twin]

    def flow(self, case, place=None):
        start = re.search(rf"^(\w+) t -\[Case{(place or case).number:04} ", self.symbols, re.MULTILINE)[1]
        return {"source": case.source, "sink": case.sink, "path": "Matrix", "address": hex(int(start, 16) + 4)}

    def tally(self, flows):
        return Tally.of(self.app.judge(flows)[0])

    def test_the_right_flows_pass(self):
        tally = self.tally([self.flow(case) for case in self.flows])
        self.assertEqual(tally, Tally(len(self.flows), len(self.flows), 0, len(self.twins)))
        self.assertTrue(tally.passes)

    def test_misses_and_twins_fail(self):
        self.assertFalse(self.tally([self.flow(case) for case in self.flows[2:]]).passes)
        self.assertFalse(self.tally([self.flow(case) for case in self.flows + self.twins[:1]]).passes)
        self.assertFalse(Tally.of([]).passes)

    def test_each_miss_names_a_function(self):
        for result in self.app.judge([])[0]:
            self.assertRegex(result.place, r"^(Matrix|Kit) 0x", result.case)

    def test_the_right_kinds_in_another_case_are_a_stray(self):
        first, second = [case for case in self.flows if case.source != plan.CONSTANT][:2]
        results, strays = self.app.judge([self.flow(first, place=second)])
        self.assertEqual((Tally.of(results).found, len(strays)), (0, 1))

    def test_outlined_code_belongs_to_its_callers(self):
        outlined = {int(start, 16) for start in re.findall(r"^(\w+) t _?OUTLINED", self.symbols, re.MULTILINE)}
        start, numbers = next(f for f in self.app.functions["Matrix"] if f[0] in outlined and len(f[1]) > 1)
        case = self.app.cases[numbers[0]]
        self.assertEqual(self.app.cases_of(self.flow(case) | {"address": hex(start)}), [case])

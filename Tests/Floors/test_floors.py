"""Holds Package.swift, the imports and the picture in docs/architecture.md to one another."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FLOORS = ["Support", "Formats", "Code", "Audit", "Output", "Kit", "Programs"]


def imports(folder):
    pattern = re.compile(r"^\s*(?:[@\w]+ )*import (\w+)$", re.MULTILINE)
    return {name for file in folder.rglob("*.swift") for name in pattern.findall(file.read_text())}


class Floors(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as scratch:
            command = ["swift", "package", "--scratch-path", scratch, "dump-package"]
            manifest = subprocess.check_output(command, cwd=ROOT, env={**os.environ, "IPASCAN_FUZZ": "1"})
        targets = [target for target in json.loads(manifest)["targets"] if target["type"] != "plugin"]
        cls.folders = {target["name"]: Path(target.get("path") or f"Tests/{target['name']}") for target in targets}
        cls.uses = {target["name"]: {use["target"][0] for use in target["dependencies"]} for target in targets}
        cls.floors = {name: folder.parts[1] for name, folder in cls.folders.items() if folder.parts[0] == "Sources"}

    def test_a_target_uses_only_its_own_floor_and_those_below(self):
        height = {name: FLOORS.index(floor) for name, floor in self.floors.items()}
        upward = [(name, used) for name in height for used in self.uses[name] if height[used] > height[name]]
        self.assertEqual(upward, [])

    def test_rules_do_not_know_the_pass_and_renderers_know_only_the_report(self):
        self.assertNotIn("Inspection", self.uses["Rules"])
        self.assertEqual({used for used in self.uses["Renderers"] if self.floors[used] == "Audit"}, {"Report"})

    def test_every_import_is_declared_by_its_own_target(self):
        """SwiftPM's check lets a target import what its dependencies declare."""
        undeclared = [
            (name, module)
            for name, folder in self.folders.items()
            for module in imports(ROOT / folder) & set(self.folders) - self.uses[name]
        ]
        self.assertEqual(undeclared, [])

    def test_the_picture_shows_each_target_on_its_floor(self):
        rows = re.findall(r"^    │ (\w*) +│ (.*?) *│$", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
        drawn, floor = {}, None
        for label, names in rows:
            floor = label or floor
            drawn |= dict.fromkeys(names.split(), floor)
        self.assertEqual([label for label, _ in rows if label], FLOORS[::-1])
        self.assertEqual(
            drawn, {name: on for name, on in self.floors.items() if "System" not in self.folders[name].parts}
        )

    def test_an_undeclared_import_fails_the_build(self):
        copy = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in "Sources", "Plugins", "Tests/IPAScanTests":
            shutil.copytree(ROOT / name, copy / name)
        for name in "Package.swift", "Makefile":
            shutil.copy(ROOT / name, copy)
        (copy / "Sources/Support/Time/Upward.swift").write_text("import Report\n")
        command = ["make", "test-build", "need=true", "SWIFT_FLAGS="]
        build = subprocess.run(command, cwd=copy, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.assertNotEqual(build.returncode, 0)
        self.assertIn("Target Time imports another target (Report)", build.stdout)

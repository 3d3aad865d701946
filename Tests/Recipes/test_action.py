"""Where the Action gets ipascan from, with a Git repository and its release in a folder."""

import hashlib
import os
import platform
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
IPASCAN = Path(os.environ.get("IPASCAN", ROOT / ".build/debug/ipascan")).resolve()
VERSION = subprocess.check_output([IPASCAN, "--version"], text=True).split()[1]
# What the script needs, and neither ipascan, Swift nor Docker.
PROGRAMS = "awk curl cut dirname find git grep gzip mkdir rm sed shasum sort tail tar tr uname xargs"


class Action(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "tools").mkdir()
        for program in PROGRAMS.split():
            (self.folder / "tools" / program).symlink_to(shutil.which(program))

        self.repository = self.folder / "owner/ipascan"
        self.release = self.repository / f"releases/download/v{VERSION}"
        (self.release / "tree/bin").mkdir(parents=True)
        (self.release / "tree/bin/ipascan").write_text("released")
        self.archive = self.release / f"ipascan-{VERSION}-linux-{platform.machine()}.tar.gz"
        shutil.make_archive(str(self.archive).removesuffix(".tar.gz"), "gztar", self.release, "tree")
        checksum = hashlib.sha256(self.archive.read_bytes()).hexdigest()
        (self.release / "SHA256SUMS").write_text(f"{'0' * 64}  ipascan.rb\n{checksum}  {self.archive.name}\n")

        self.git("init", "--initial-branch", "main")
        self.git("commit", "--allow-empty", "--message", "The release")
        self.git("tag", "--message", "Annotated", f"v{VERSION}")
        self.git("tag", "v0")
        self.released_commit = self.git("rev-parse", "HEAD")
        self.git("commit", "--allow-empty", "--message", "Later work, under the same version")

    def git(self, *words):
        command = ["git", "-C", self.repository, "-c", "user.name=Test", "-c", "user.email=test@example.com", *words]
        return subprocess.check_output(command, text=True).strip()

    def step(self, name, ref=""):
        outputs = self.folder / "outputs"
        outputs.write_text("")
        environment = {
            "PATH": self.folder / "tools",
            "GITHUB_SERVER_URL": self.folder.as_uri(),
            "ACTION_REPOSITORY": "owner/ipascan",
            "ACTION_REF": ref,
            "RUNNER_TEMP": self.folder,
            "GITHUB_OUTPUT": outputs,
            "GITHUB_PATH": self.folder / "path",
        }
        command = [ROOT / "Recipes/github-action.sh", name]
        result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        result.outputs = dict(line.split("=", 1) for line in outputs.read_text().splitlines())
        return result

    def test_every_name_of_the_released_commit_takes_the_release(self):
        for ref in (f"v{VERSION}", "v0", self.released_commit):
            with self.subTest(ref):
                self.assertEqual(self.step("find", ref).outputs, {"install": "true"})
        self.assertEqual(self.step("install").returncode, 0)
        self.assertEqual(Path((self.folder / "path").read_text().strip(), "ipascan").read_text(), "released")

    def test_another_commit_is_built(self):
        self.step("find", "v0")
        for ref in ("main", ""):
            with self.subTest(ref):
                self.assertIn("key", self.step("find", ref).outputs)
        installed = self.step("install")
        self.assertEqual(installed.returncode, 2)
        self.assertIn("needs Swift 6", installed.stdout)

    def test_a_tag_without_an_archive_for_this_runner_is_built(self):
        (self.release / "SHA256SUMS").write_text(f"{'0' * 64}  ipascan-{VERSION}-darwin-arm64.tar.gz\n")
        self.assertIn("key", self.step("find", f"v{VERSION}").outputs)
        shutil.rmtree(self.release)
        self.assertIn("key", self.step("find", f"v{VERSION}").outputs)

    def test_a_damaged_download_stops_the_job(self):
        self.archive.write_bytes(self.archive.read_bytes()[:-1])
        found = self.step("find", f"v{VERSION}")
        self.assertEqual(found.returncode, 2)
        self.assertIn("does not have its released checksum", found.stdout)

    def test_the_recipe_names_this_version(self):
        self.assertIn(f"OWNER/ipascan@v{VERSION}\n", (ROOT / "Recipes/github-workflow.yml").read_text())

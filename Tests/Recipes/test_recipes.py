"""The recipes' own scripts, with the real gh, curl and jq, against canned replies on this machine."""

import io
import json
import os
import socketserver
import subprocess
import tempfile
import threading
import unittest
import zipfile
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import yaml

ROOT = Path(__file__).resolve().parents[2]
IPASCAN = Path(os.environ.get("IPASCAN", ROOT / ".build/debug/ipascan")).resolve()


class Service(BaseHTTPRequestHandler):
    """Answers a GET from `replies`, by path, and keeps every other request in `writes`."""

    def do_GET(self):
        address = urlsplit(self.path)
        self.server.queries[address.path] = parse_qs(address.query)
        self.answer(self.server.replies.get(address.path, 404))

    def do_POST(self):
        self.server.writes.append((self.command, self.path, self.rfile.read(int(self.headers["Content-Length"]))))
        self.answer({})

    do_PATCH = do_PUT = do_POST

    def answer(self, reply):
        body = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class RecipeTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {"PATH": f"{IPASCAN.parent}:/usr/bin:/bin", "HOME": self.folder}

    def serve(self, server):
        self.service = self.enterContext(server)
        server.replies, server.queries, server.writes = {}, {}, []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(server.shutdown)

    def shell(self, script, shell="sh"):
        command = [shell, "-ec", script]
        return subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, check=False)

    def use_app(self, name):
        (self.folder / "build").mkdir(exist_ok=True)
        (self.folder / "build/App.ipa").write_bytes((ROOT / f"Samples/{name}.ipa").read_bytes())


class GitHub(RecipeTest):
    runs = "/repos/team/shop/actions/workflows/audit.yml/runs"
    comments = "/repos/team/shop/issues/7/comments"

    def setUp(self):
        super().setUp()
        # With this setting, gh sends every request to the socket.
        socket = str(self.folder / "socket")
        (self.folder / "config.yml").write_text(f"http_unix_socket: {socket}\n")
        self.serve(socketserver.UnixStreamServer(socket, Service))
        self.environment |= {
            "GH_CONFIG_DIR": self.folder,
            "GH_NO_UPDATE_NOTIFIER": "1",
            "GH_HOST": "github.localhost",
            "GH_TOKEN": "token-of-the-tests",
            "GITHUB_REPOSITORY": "team/shop",
            "GITHUB_WORKFLOW_REF": "team/shop/.github/workflows/audit.yml@refs/pull/7/merge",
            "GITHUB_OUTPUT": "outputs",
            "BRANCH": "main",
            "NUMBER": "7",
            "MARKDOWN": "ipascan.md",
        }

    def step(self, name):
        steps = yaml.safe_load((ROOT / "Recipes/github-workflow.yml").read_text())["jobs"]["audit"]["steps"]
        result = self.shell(next(step["run"] for step in steps if step.get("id") == name), "bash")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_the_baseline_is_that_of_the_last_push_that_passed(self):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr("summary.json", "earlier")
        artifact = {"name": "ipascan-results", "archive_download_url": "http://api.github.localhost/artifact.zip"}
        self.service.replies |= {
            self.runs: {"workflow_runs": [{"id": 12345678901}]},
            "/repos/team/shop/actions/runs/12345678901/artifacts": {"artifacts": [artifact]},
            "/artifact.zip": packed.getvalue(),
        }
        self.step("baseline")
        path = (self.folder / "outputs").read_text().strip().removeprefix("path=")
        self.assertEqual((self.folder / path).read_text(), "earlier")
        wanted = {"branch": ["main"], "event": ["push"], "status": ["success"], "per_page": ["1"]}
        self.assertEqual(self.service.queries[self.runs], wanted)

    def test_a_first_run_or_an_expired_artifact_gives_no_baseline(self):
        for runs in ([], [{"id": 5}]):
            self.service.replies[self.runs] = {"workflow_runs": runs}
            self.step("baseline")
            self.assertFalse((self.folder / "outputs").exists())

    def test_the_comment_is_posted_and_then_updated(self):
        self.use_app("WeakShop")
        self.shell("ipascan scan build/App.ipa --output ipascan.md")
        text = (self.folder / "ipascan.md").read_text()
        bot = {"login": "github-actions[bot]"}
        comments = [{"id": 1, "user": {"login": "dev"}, "body": text}, {"id": 2, "user": bot, "body": "Coverage"}]
        self.service.replies[self.comments] = comments
        self.step("comment")
        comments.append({"id": 3456789012, "user": bot, "body": text})
        self.step("comment")
        self.assertEqual(
            [(method, path, json.loads(body)["body"]) for method, path, body in self.service.writes],
            [("POST", self.comments, text), ("PATCH", "/repos/team/shop/issues/comments/3456789012", text)],
        )


class GitLab(RecipeTest):
    artifact = "/projects/4/jobs/artifacts/main/raw/ipascan-results/App.json"
    requests = "/projects/4/merge_requests"

    def setUp(self):
        super().setUp()
        self.serve(socketserver.TCPServer(("127.0.0.1", 0), Service))
        self.environment |= {
            "CI_API_V4_URL": f"http://127.0.0.1:{self.service.server_address[1]}",
            "CI_PROJECT_ID": "4",
            "CI_DEFAULT_BRANCH": "main",
            "CI_COMMIT_REF_NAME": "fix/a&b",
            "IPASCAN_GITLAB_TOKEN": "token-of-the-tests",
        }

    def jobs(self, *names):
        recipe = yaml.safe_load((ROOT / "Recipes/gitlab-ci.yml").read_text())
        return [self.shell("\n".join(recipe[name]["script"])).returncode for name in names]

    def test_the_gate_takes_the_default_branchs_report_as_its_baseline(self):
        self.use_app("WeakShop")
        self.assertEqual(self.jobs("ipascan-baseline", "ipascan", "ipascan-gate"), [0, 0, 1])
        self.service.replies[self.artifact] = (self.folder / "ipascan-results/App.json").read_bytes()
        self.assertEqual(self.jobs("ipascan-baseline", "ipascan-gate"), [0, 0])

    def test_a_refused_token_is_not_taken_for_a_first_run(self):
        self.service.replies[self.artifact] = 401
        self.assertEqual(self.jobs("ipascan-baseline"), [1])

    def test_the_comment_is_posted_and_then_updated(self):
        self.use_app("SoundShop")
        self.service.replies[self.requests] = [{"iid": 8, "source_project_id": 99}]
        self.assertEqual(self.jobs("ipascan", "ipascan-gate", "ipascan-comment"), [0, 0, 0])
        self.assertEqual(self.service.queries[self.requests]["source_branch"], ["fix/a&b"])

        text, path = (self.folder / "ipascan.md").read_text(), f"{self.requests}/7/notes"
        notes = [{"id": 1, "author": {"id": 6}, "body": text}]
        self.service.replies[self.requests].append({"iid": 7, "source_project_id": 4})
        self.service.replies |= {"/user": {"id": 5}, path: notes}
        self.jobs("ipascan-comment")
        notes.append({"id": 2, "author": {"id": 5}, "body": text})
        self.jobs("ipascan-comment")
        self.assertEqual(
            [(method, path, parse_qs(body.decode())["body"]) for method, path, body in self.service.writes],
            [("POST", path, [text]), ("PUT", f"{path}/2", [text])],
        )

"""Users, tokens, single sign-on, throttling, the audit trail and the metrics."""

import re
from concurrent.futures import ThreadPoolExecutor

from harness import FORM, KEY, OWN_PAGE, PASSWORD, Client, ServerTest, build, ipascan, place


class AccountTests(ServerTest):
    def test_no_password_and_no_token_is_stored_or_logged(self):
        server = self.serve()
        token = server.token("viewer").key
        server.post("users", name="ann", role="viewer", password=PASSWORD)
        server.request("GET", f"/{token}")
        self.assertRegex(
            server.sql("SELECT secret FROM accounts WHERE kind = 'user'")[0][0], r"^\$argon2id\$v=19\$m=19456,t=2"
        )
        kept = b"".join(path.read_bytes() for path in server.data.glob("ipascan.sqlite*")) + server.log.encode()
        shown = b"".join(server.get(route).body for route in ("tokens", "users", "audit"))
        self.assertNotRegex(kept + shown, f"{token[8:]}|{PASSWORD}|{KEY}".encode())
        self.assertNotIn(b"argon2", shown)

    def test_a_session_follows_its_account(self):
        server = self.serve()
        server.post("users", name="Zoë", role="admin", team="shop", password=PASSWORD)
        self.assertEqual(
            [server.sign_in(*pair).status for pair in [("Zoë", "wrong"), ("nobody",), ("Zoë", "")]], [401] * 3
        )
        first, second = server.session("Zoë"), server.session("Zoe\u0308")
        self.assertEqual(first.get("audit").status, 200)
        server.post("users", name="Zoë", role="viewer")
        self.assertEqual((first.get("audit").status, first.get("me").json["team"]), (403, "shop"))

        for current, new, status in [
            ("wrong", "long enough now", 422),
            (PASSWORD, "short", 422),
            (PASSWORD, "long enough now", 204),
        ]:
            self.assertEqual(first.post("password", current=current, password=new).status, status)
        self.assertEqual((second.get("me").status, server.sign_in("Zoë").status), (401, 401))
        third = server.session("Zoë", "long enough now")
        server.post("delete_user", name="Zoë")
        self.assertEqual(third.get("me").status, 401)

    def test_another_site_cannot_sign_a_browser_in(self):
        server = self.serve()
        server.post("users", name="ann", role="viewer", password=PASSWORD)
        self.assertEqual(server.request("POST", "/sign-in", f"name=ann&password={PASSWORD}", FORM, False).status, 403)

    def test_a_token_outlives_a_restart_and_not_its_revocation(self):
        server = self.serve()
        first, second = server.token("viewer"), server.token("viewer")
        server.kill()
        server.start()
        browser = Client(
            server.port, None, {"Cookie": first.request("POST", "/sign-in").headers["Set-Cookie"].partition(";")[0]}
        )
        self.assertEqual(browser.get("me").json["role"], "viewer")
        self.assertEqual(server.post("revoke_token", name="viewer").status, 409)
        server.post("revoke_token", id=server.get("tokens").json["tokens"][0]["id"])
        self.assertEqual([client.get("me").status for client in (first, browser, second)], [401, 401, 200])

    def test_wrong_fields_make_no_account(self):
        server = self.serve()
        for fields in [
            {"role": "root"},
            {"role": ""},
            {"name": " "},
            {"name": "a\x1b"},
            {"name": "(server)"},
            {"name": "a" * 101},
        ]:
            for route in ("tokens", "users"):
                self.assertEqual(server.post(route, **{"name": "a", "role": "viewer"} | fields).status, 422, fields)
        self.assertEqual(server.get("audit").json["entries"], [])


class ThrottleTests(ServerTest):
    def test_guesses_at_a_password_are_few_even_at_once(self):
        server = self.serve()
        for name in ("ann", "bob"):
            server.post("users", name=name, role="viewer", password=PASSWORD)
        with ThreadPoolExecutor(8) as pool:
            statuses = list(pool.map(lambda guess: server.sign_in("ann", f"guess {guess}").status, range(16)))
        self.assertEqual(sorted(statuses), [401] * 10 + [429] * 6)
        refused = server.sign_in("ann")
        self.assertEqual(refused.status, 429)
        self.assertIn(int(refused.headers["Retry-After"]), range(1, 301))
        self.assertEqual([server.sign_in("bob").status for _ in range(12)], [204] * 12)

    def test_guesses_at_the_key_hold_back_only_a_key_that_could_be_guessed(self):
        for key, status in [(KEY, 429), (KEY * 2, 200)]:
            server = self.serve(IPASCAN_API_KEY=key)
            server.key = key
            token = server.token("viewer")
            cookie = {"Cookie": token.request("POST", "/sign-in").headers["Set-Cookie"].partition(";")[0]}
            self.assertEqual({Client(server.port, "an old key").get("me").status for _ in range(20)}, {401})
            statuses = [Client(server.port, f"guess {guess}").get("me").status for guess in range(11)]
            self.assertEqual(statuses, [401] * 9 + [429] * 2)
            self.assertEqual((server.get("me").status, token.get("me").status), (status, 200))
            self.assertEqual(Client(server.port, "Bearer of a proxy", cookie).get("me").json["role"], "viewer")

    def test_only_a_trusted_proxy_says_where_a_guess_comes_from(self):
        for options, status in [([], 429), (["--trusted-proxy", "127.0.0.1"], 401)]:
            port = self.serve(*options).port
            clients = [Client(port, f"guess {n}", {"X-Forwarded-For": f"127.1.0.1, 127.2.0.{n}"}) for n in range(11)]
            self.assertEqual([client.get("me").status for client in clients][-1], status)


class SingleSignOnTests(ServerTest):
    def test_the_header_counts_only_when_asked_for_and_from_the_proxy(self):
        header = ["--sso-header", "X-User"]
        for options, status in [
            ([], 401),
            ([*header, "--trusted-proxy", "127.0.0.2"], 401),
            ([*header, "--trusted-proxy", "127.0.0.1"], 200),
        ]:
            server = self.serve(*options)
            server.post("users", name="ann", role="admin")
            ann = Client(server.port, None, {"X-User": "ann"})
            self.assertEqual(ann.get("me").status, status, options)
        self.assertEqual(Client(server.port, None, {"X-User": "bob"}).get("me").status, 403)
        self.assertEqual(server.sign_in("ann", "").status, 401)
        self.assertEqual(ann.post("tokens", name="a", role="viewer").status, 403)
        ann.headers |= OWN_PAGE
        self.assertEqual(ann.post("tokens", name="a", role="viewer").status, 200)
        self.assertEqual(server.get("audit").json["entries"][0]["actor"], "ann")

    def test_it_does_not_start_without_a_proxy(self):
        for options in (["--sso-header", "X-User"], ["--trusted-proxy", "proxy"]):
            result = ipascan("serve", "--port", 0, "--data", self.folder(), *options)
            self.assertEqual(result.returncode, 2)
            self.assertIn("--trusted-proxy", result.stderr)


class ObservationTests(ServerTest):
    def test_the_audit_trail_has_every_change_with_its_actor(self):
        server = self.serve()
        pipeline = server.token("uploader", name="ci")
        server.post("users", name="ann", role="reviewer", team="shop", password=PASSWORD)
        report = pipeline.scan(build("1"), format="json").json
        digest, ann = report["input"]["sha256"], server.session("ann")
        ann.post("triage", hash=digest, fingerprint=place(report)["fingerprint"], state="accepted", note="For now")
        ann.post("password", current=PASSWORD, password=PASSWORD * 2)
        for route, name in [("delete_scan", ""), ("revoke_token", "ci"), ("delete_user", "ann")]:
            server.post(route, hash=digest, name=name)

        entries = server.get("audit").json["entries"]
        key, token = "(API key)", "ci (token 1)"
        expected = [
            (key, "create-token", token),
            (key, "create-user", "ann"),
            (token, "upload", digest),
            (token, "scan", digest),
            ("ann", "sign-in", "ann"),
            ("ann", "triage", digest),
            ("ann", "change-user", "ann"),
            (key, "delete", digest),
            (key, "revoke-token", token),
            (key, "delete-user", "ann"),
        ]
        self.assertEqual([(entry["actor"], entry["action"], entry["subject"]) for entry in reversed(entries)], expected)
        self.assertRegex(entries[4]["detail"], "^ats.arbitrary-loads at .* is accepted: For now$")
        self.assertEqual(server.get("audit", before=entries[1]["id"], limit=3).json["entries"], entries[2:5])

    def test_metrics_count_requests_scans_and_the_store(self):
        server, app = self.serve(), build("1")
        client = server.token("uploader", 'a "b" \\')
        client.scan(app)
        client.request("GET", "/no/such/route")
        text = client.request("GET", "/metrics").body.decode()
        for line in text.splitlines():
            self.assertRegex(line, r'^(# (HELP|TYPE) \w+ .+|\w+(\{(\w+="([^"\\]|\\["\\])*",?)+\})? [-+.e\d]+)$')
        samples = dict(re.findall(r"^ipascan_(.+) (\S+)$", text, re.MULTILINE))
        self.assertEqual(
            samples['request_duration_seconds_count{method="POST",route="/api/v1/upload",status="200"}'], "1"
        )
        self.assertEqual(samples['scan_duration_seconds_count{outcome="complete"}'], "1")
        self.assertEqual(samples[r'stored_upload_bytes{team="a \"b\" \\"}'], str(len(app)))
        self.assertNotIn("/no/such", text)

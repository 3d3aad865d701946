"""Every route, as every role, as another team and with no key."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlencode

from harness import FORM, MULTIPART, OWN_PAGE, PASSWORD, SOUND, Client, ServerTest, build, multipart, place

ROLES = ["viewer", "uploader", "reviewer", "admin"]
ANYONE = None
# What no answer to another team may hold.
APP_NAME = "Closely Held"


@dataclass
class Route:
    # The least that it needs.
    role: str | None
    # Their values are formatted with what `stage` has set up.
    fields: dict[str, str] = field(default_factory=dict)
    status: int = 200
    # For another team, if that differs.
    foreign: int | None = None
    stranger: int = 401


SCAN = {"hash": "{new}"}
PAIR = {"old": "{old}", "new": "{new}"}
ASSETS = [
    "site.css",
    "review.css",
    "site.js",
    "common.js",
    "builds.js",
    "portfolio.js",
    "scans.js",
    "accounts.js",
    "review.js",
]
TABLE = {
    **{f"GET /{name}": Route(ANYONE, stranger=200) for name in ["health", "openapi.json", *ASSETS]},
    "GET /": Route("viewer", stranger=200),
    "GET /scans": Route("viewer"),
    "GET /account": Route("viewer"),
    "GET /people": Route("admin"),
    "GET /audit": Route("admin"),
    "GET /report": Route("viewer", SCAN, foreign=404),
    "GET /compare": Route("viewer", PAIR, foreign=404),
    "GET /changes": Route("viewer", SCAN, foreign=404),
    "POST /sign-in": Route("viewer", status=204),
    "POST /sign-out": Route("viewer", status=204),
    "GET /metrics": Route("viewer"),
    "POST /api/v1/upload": Route("uploader", {"team": "shop"}, foreign=403),
    "POST /api/v1/scan": Route("uploader", {**SCAN, "profile": "hardened"}, foreign=404),
    "POST /api/v1/report_json": Route("viewer", SCAN, foreign=404),
    "POST /api/v1/scorecard": Route("viewer", SCAN, foreign=404),
    "GET /api/v1/scans": Route("viewer", {"rule": "ats.*", "team": "shop"}),
    "POST /api/v1/search": Route("viewer", {"query": APP_NAME}, foreign=404),
    "POST /api/v1/compare": Route("viewer", {"hash1": "{old}", "hash2": "{new}"}, foreign=404),
    # The server has no Chromium here, so whoever gets through gets that error.
    "POST /api/v1/download_pdf": Route("viewer", SCAN, status=500, foreign=404),
    "GET /api/v1/pdf": Route("viewer", SCAN, status=500, foreign=404),
    "GET /api/v1/report": Route("viewer", SCAN | {"team": "shop"}, foreign=404),
    "GET /api/v1/diff": Route("viewer", PAIR, foreign=404),
    "GET /api/v1/changes": Route("viewer", SCAN, foreign=404),
    "GET /api/v1/portfolio": Route("viewer"),
    "GET /api/v1/triage": Route("viewer", SCAN, foreign=404),
    "POST /api/v1/triage": Route("reviewer", SCAN | {"fingerprint": "{place}", "state": "confirmed"}, foreign=404),
    "GET /api/v1/me": Route("viewer"),
    # A token has no password.
    "POST /api/v1/password": Route("viewer", {"current": PASSWORD, "password": PASSWORD}, status=422),
    "GET /api/v1/tokens": Route("admin"),
    "POST /api/v1/tokens": Route("admin", {"name": "more", "role": "admin", "team": "shop"}, foreign=403),
    "POST /api/v1/revoke_token": Route("admin", {"name": "spare"}, foreign=404),
    "GET /api/v1/users": Route("admin"),
    "POST /api/v1/users": Route("admin", {"name": "spare", "password": PASSWORD}, foreign=409),
    "POST /api/v1/delete_user": Route("admin", {"name": "spare"}, foreign=404),
    "GET /api/v1/audit": Route("admin"),
    "POST /api/v1/delete_scan": Route("admin", SCAN, foreign=404),
}


def send(client, name, values):
    method, path = name.split()
    form = urlencode({key: value.format(**values) for key, value in TABLE[name].fields.items()})
    if path.endswith("/upload"):
        return client.request(method, f"{path}?{form}", multipart(SOUND.read_bytes()), MULTIPART)
    return client.request(method, path, form, FORM) if method == "POST" else client.request(method, f"{path}?{form}")


class RoleTests(ServerTest):
    def setUp(self):
        self.server = self.serve(PATH=str(self.folder()))

    def stage(self):
        """Two builds of the team shop, of which the second has been scanned again, and a token and a user to remove."""
        uploader = self.server.token("uploader", name="spare")
        old, new = (uploader.scan(build(v, CFBundleDisplayName=APP_NAME), format="json").json for v in ("1", "2"))
        uploader.post("scan", hash=new["input"]["sha256"], profile="hardened")
        self.server.post("users", name="spare", role="viewer", team="shop")
        return {"old": old["input"]["sha256"], "new": new["input"]["sha256"], "place": place(new)["fingerprint"]}

    def changes(self):
        return [entry for entry in self.server.get("audit").json["entries"] if entry["action"] != "sign-in"]

    def test_the_table_has_every_route_of_the_server(self):
        metrics = self.server.request("GET", "/metrics").body.decode()
        routes = {" ".join(pair) for pair in re.findall(r'method="(\w+)",route="([^"]+)"', metrics)}
        self.assertEqual(routes, set(TABLE))

    def test_openapi_has_every_route_of_the_api_with_its_role(self):
        paths = self.server.request("GET", "/openapi.json").json["paths"]
        described = {f"{m.upper()} {path}": paths[path][m].get("x-role") for path in paths for m in paths[path]}
        self.assertEqual(
            described, {name: r.role for name, r in TABLE.items() if re.search("/api/|health|metrics", name)}
        )

    def test_every_route_as_every_role_as_another_team_and_with_no_key(self):
        values = self.stage()
        own = {role: self.server.token(role) for role in ROLES}
        foreign = {role: self.server.token(role, "bank") for role in ROLES}
        revoked = self.server.token("admin", "*", "revoked")
        self.server.post("revoke_token", name="revoked")
        strangers = [Client(self.server.port, None, OWN_PAGE), revoked]

        for name, route in TABLE.items():
            with self.subTest(name):
                allowed = ROLES[ROLES.index(route.role or "viewer") :]
                before = self.changes()
                for client in strangers:
                    reply = send(client, name, values)
                    self.assertEqual(reply.status, route.stranger)
                    self.assertNotIn(APP_NAME.encode(), reply.body)
                for role, client in foreign.items():
                    reply = send(client, name, values)
                    self.assertEqual(reply.status, (route.foreign or route.status) if role in allowed else 403, role)
                    self.assertNotRegex(reply.body.decode(), f'{APP_NAME}|{values["new"]}|"shop"|"spare"')
                for role in set(ROLES) - set(allowed):
                    self.assertEqual(send(own[role], name, values).status, 403, role)
                self.assertEqual(self.changes(), before, "a refused request has changed something")
                for role in allowed:
                    self.assertEqual(send(own[role], name, values).status, route.status, role)

    def test_two_teams_that_have_one_file_share_nothing(self):
        shop, bank, app = self.server.token("admin"), self.server.token("admin", "bank"), build("1")
        report = shop.scan(app, "shop.ipa", format="json").json
        digest = bank.upload(app, "bank.ipa").json["sha256"]
        self.assertEqual(bank.get("report", hash=digest).status, 404)
        decision = {"hash": digest, "fingerprint": place(report)["fingerprint"], "state": "accepted", "note": "Ours"}
        shop.post("triage", **decision)
        theirs = bank.post("scan", hash=digest, format="json").json
        self.assertEqual((theirs["suppressed"], theirs["input"]["name"]), ([], "bank.ipa"))

        self.assertEqual(
            [self.server.post(route, **decision).status for route in ("triage", "delete_scan")], [409, 409]
        )
        self.assertEqual(self.server.post("delete_scan", hash=digest, team="shop").json, {"deleted": "yes"})
        self.assertEqual(bank.post("scan", hash=digest, re_scan=1).status, 200)
        bank.post("delete_scan", hash=digest)
        self.assertEqual(list((self.server.data / "uploads").iterdir()), [])

    def test_an_account_may_have_several_teams(self):
        both = self.server.token("admin", "shop, bank")
        self.assertEqual(both.upload(build("1")).json["team"], "shop")
        body = multipart(b"bank", disposition="name=team").removesuffix(b"--boundary-of-the-tests--\r\n")
        self.assertEqual(
            both.request("POST", "/api/v1/upload", body + multipart(build("2")), MULTIPART).json["team"], "bank"
        )
        self.assertEqual(self.server.upload(build("3")).json["team"], "default")
        self.assertEqual(
            [both.get("scans", team=team).json["count"] for team in ("", "*", "bank", "default")], [2, 2, 1, 0]
        )
        for team, status in [
            ("bank", 200),
            ("bank,other", 403),
            ("*", 403),
            (",", 422),
            ("bank,*", 422),
            ("a\nb", 422),
        ]:
            self.assertEqual(both.post("tokens", name="more", role="admin", team=team).status, status, team)
        self.assertEqual(
            [both.post("tokens", name="more", role=role).json["team"] for role in ROLES[2:]], ["shop", "shop,bank"]
        )

import hashlib
import json
import re

import jsonschema
import mobsf
from harness import MULTIPART, SOUND, WEAK, ServerTest, ipascan, multipart, place, variant

RECORDED = json.loads(mobsf.RECORD.read_text())


def differences(theirs, ours, path):
    """We may add keys, and leave a list or a map empty."""
    if isinstance(theirs, dict) and isinstance(ours, dict):
        missing = [f"{path}.{key} is missing" for key in theirs if key not in ours and key != "*"]
        return missing + [
            d for key in theirs if key in ours for d in differences(theirs[key], ours[key], f"{path}.{key}")
        ]
    if isinstance(theirs, list) and isinstance(ours, list):
        return [d for pair in zip(theirs, ours, strict=False) for d in differences(*pair, f"{path}[]")]
    return [] if theirs == ours else [f"{path} is {ours}, not {theirs}"]


class MobSFTests(ServerTest):
    def test_answers_have_the_shapes_of_mobsf(self):
        shapes = mobsf.shapes(self.serve())
        found = [d for route, theirs in RECORDED["shapes"].items() for d in differences(theirs, shapes[route], route)]
        documented = [f"{r}.bundle_url_types[].CFBundleURLName is missing" for r in ("report_json", "scan", "search")]
        self.assertEqual(found, documented)
        report = shapes["report_json"]
        for filled in ("permissions", "domains", "files", "libraries", "secrets", "urls", "framework_analysis"):
            self.assertTrue(report[filled], filled)
        self.assertTrue(report["appsec"]["high"] and report["appsec"]["warning"] and shapes["scans"]["content"])
        self.assertTrue(report["ats_analysis"]["ats_findings"] and report["binary_analysis"]["findings"])

    def test_importers_find_a_titled_entry_in_every_report(self):
        server = self.serve()

        def entries(app, **fields):
            findings = server.scan(app, **fields).json["binary_analysis"]["findings"]
            for title, entry in findings.items():
                self.assertTrue(title.startswith(entry["detailed_desc"].partition("\n")[0]), title)
            return {title: entry["severity"] for title, entry in findings.items()}

        clean = entries(SOUND.read_bytes(), policy="accept: [{rule: '*', reason: A test}]")
        self.assertEqual(clean, {"No findings in the app's code or files": "info"})
        self.assertEqual(entries(variant(without="WeakShop"))["The app could not be read completely"], "high")
        self.assertGreater(len(entries(WEAK.read_bytes())), 10)

    def test_errors_are_those_of_mobsf(self):
        self.maxDiff = None
        self.assertEqual(mobsf.errors(self.serve()), RECORDED["errors"])

    def test_the_pipeline_gates_on_our_score(self):
        server, folder = self.serve(), self.folder()
        app = folder / "open.ipa"
        app.write_bytes(variant(SOUND, NSAppTransportSecurity={"NSAllowsArbitraryLoads": True}))
        self.assertEqual(mobsf.run_pipeline(server, SOUND, 90, folder).returncode, 0)
        self.assertEqual(mobsf.run_pipeline(server, app, 90, folder).returncode, 1)
        local = json.loads(ipascan("scan", app, "--format", "json").stdout)
        card = json.loads((folder / "scorecard.json").read_text())
        self.assertEqual(card["security_score"], local["score"]["overall"])
        self.assertEqual(len(card["high"]), sum(f["severity"] in ("high", "critical") for f in local["findings"]))
        self.assertEqual(len(card["high"] + card["warning"] + card["info"]), len(local["findings"]))
        self.assertEqual(server.get("scans").json["count"], 0)
        self.assertEqual(list((server.data / "uploads").iterdir()), [])

    def test_a_damaged_app_fails_every_kind_of_gate(self):
        appsec = self.serve().scan(variant(SOUND, without="SoundShop")).json["appsec"]
        self.assertEqual(appsec["security_score"], 0)
        self.assertEqual(appsec["high"][0]["title"], "The app could not be read completely")

    def test_a_failed_scan_names_its_cause(self):
        server = self.serve()
        reply = server.scan(b"PK\5\6" + bytes(18))
        self.assertEqual(reply.status, 500)
        self.assertRegex(reply.json["error"], "^not an iOS app")
        self.assertEqual(server.get("scans").json["content"][0]["ipascan"]["error"], reply.json["error"])

    def test_a_second_file_with_the_same_md5_is_refused(self):
        # Marc Stevens's published collision. After MD5's own padding, any common ending keeps it.
        text = "TEXTCOLLBYfGiJUETHQ4h{}cKSMd5zYpgqf1YRDhkmxHkhPWptrkoyz28wnI9V0aHeAuaKnak"
        padding = b"\x80" + bytes(47) + (72 * 8).to_bytes(8, "little")
        first, second = (text.format(letter).encode() + padding + WEAK.read_bytes() for letter in "AE")
        self.assertEqual(hashlib.md5(first).digest(), hashlib.md5(second).digest())
        server = self.serve()
        self.assertEqual([server.upload(data).status for data in (first, second, first)], [200, 409, 200])
        report = server.post("scan", hash=hashlib.md5(first).hexdigest(), format="json").json
        self.assertEqual(report["input"]["sha256"], hashlib.sha256(first).hexdigest())

    def test_lists_page_search_and_compare(self):
        server = self.serve()
        old = server.scan(variant(CFBundleDisplayName="Öl 100%"), "old.ipa").json["md5"]
        new = server.scan(variant(NSAppTransportSecurity={}), "new.ipa").json["md5"]
        server.upload(SOUND.read_bytes(), "sound.ipa")

        def names(**fields):
            return [scan["FILE_NAME"] for scan in server.get("scans", **fields).json["content"]]

        self.assertEqual(names(), ["sound.ipa", "new.ipa", "old.ipa"])
        self.assertEqual(names(page=2, page_size=2), ["old.ipa"])
        self.assertEqual(names(bundle_id="dev.ipascan.weakshop"), ["new.ipa", "old.ipa"])
        for query in ("öL", "%", old):
            self.assertEqual(names(query=query), ["old.ipa"])
        self.assertEqual(server.post("search", query="IPASCAN.weak").json["md5"], new)
        fixed = server.post("compare", hash1=old, hash2=new).json["fixed_findings"]
        self.assertIn("ats.arbitrary-loads", [finding["rule"] for finding in fixed])

    def test_forms_as_other_clients_write_them(self):
        server, data = self.serve(), WEAK.read_bytes()
        whole = multipart(data)
        pieces = (whole[start : start + 1021] for start in range(0, len(whole), 1021))
        unquoted = multipart(data, disposition="name=file; filename=a.ipa; filename*=utf-8''a.ipa")
        for body in (pieces, unquoted):
            reply = server.request("POST", "/api/v1/upload", body, MULTIPART)
            self.assertEqual(reply.json.get("sha256"), hashlib.sha256(data).hexdigest(), reply.body)
        field = multipart(reply.json["hash"].encode(), disposition='name="hash"')
        self.assertEqual(server.request("POST", "/api/v1/delete_scan", field, MULTIPART).json, {"deleted": "yes"})

    def test_pdf(self):
        server = self.serve()
        reply = server.post("download_pdf", hash=server.scan(SOUND.read_bytes()).json["md5"])
        self.assertEqual((reply.status, reply.headers["Content-Type"]), (200, "application/pdf"), reply.body[:900])
        self.assertRegex(reply.body, rb"(?s)^%PDF.*/Title .{0,80}(SoundShop|0053006F0075006E0064)")

    def test_pdf_without_chromium(self):
        server = self.serve(PATH=str(self.folder()))
        reply = server.post("download_pdf", hash=server.scan(SOUND.read_bytes()).json["md5"])
        self.assertEqual(reply.status, 500)
        self.assertIn("Chromium is not installed", reply.json["err_details"])


class OwnAPITests(ServerTest):
    def test_every_format_is_that_of_scan(self):
        server, folder = self.serve(), self.folder()
        digest = server.scan(WEAK.read_bytes(), WEAK.name, as_of="2026-12-01", profile="hardened").json["sha256"]
        formats = ["terminal", "json", "html", "sarif", "junit", "gitlab", "markdown", "cyclonedx"]
        outputs = [f"--output={name}={folder / name}" for name in formats]
        ipascan("scan", WEAK, "--as-of", "2026-12-01", "--profile", "hardened", *outputs)
        for name in formats:
            self.assertEqual(server.get("report", hash=digest, format=name).body, (folder / name).read_bytes(), name)
        self.assertEqual(server.get("report", hash=digest, format="doc").status, 422)

    def test_the_servers_policy_applies_unless_a_scan_brings_its_own(self):
        policy = self.folder() / "policy.yml"
        policy.write_text("accept:\n  - rule: ats.arbitrary-loads\n    reason: A test\n")
        server, data = self.serve("--config", policy), WEAK.read_bytes()
        accepted = server.scan(data, format="json").json["suppressed"]
        self.assertEqual([finding["rule"] for finding in accepted], ["ats.arbitrary-loads"])
        self.assertEqual(server.scan(data, format="json", policy="version: 1").json["suppressed"], [])
        self.assertEqual(server.scan(data, policy="nonsense: 1").status, 422)

    def test_new_advisories_count_at_once(self):
        folder = self.folder()
        record = {"id": "TEST-1", "modified": "2026-01-01T00:00:00Z", "affected": []}
        (folder / "record.json").write_text(json.dumps(record))
        server = self.serve("--advisories", folder)
        local = ipascan("scan", WEAK, "--format", "json", "--advisories", folder).stdout
        self.assertNotEqual(local, ipascan("scan", WEAK, "--format", "json").stdout)
        self.assertEqual(server.scan(WEAK.read_bytes(), format="json").json["checks"], json.loads(local)["checks"])
        (folder / "record.json").unlink()
        folder.rmdir()
        self.assertIn("--advisories", server.scan(WEAK.read_bytes()).json["error"])

    def test_openapi_describes_the_real_answers(self):
        server = self.serve()
        document = server.request("GET", "/openapi.json", signed=False).json
        old, new = (server.scan(app.read_bytes(), format="json").json for app in (WEAK, SOUND))
        decision = {"fingerprint": place(old)["fingerprint"], "state": "accepted", "note": "A test"}
        old, new = old["input"]["sha256"], new["input"]["sha256"]
        server.post("scan", hash=old, profile="hardened")
        fields = {"hash": old, "hash1": old, "hash2": new, "old": old, "new": new, "query": old, **decision}
        fields |= {"name": "ann", "role": "viewer"}
        operations = [(path, *item) for path, methods in document["paths"].items() for item in methods.items()]
        # Lists are read once they have entries, and before those are removed.
        operations.sort(key=lambda entry: (bool(re.search("delete|revoke", entry[0])), entry[1] == "get"))
        for path, method, operation in operations:
            content = operation["responses"].get("200", {}).get("content", {})
            if "application/json" not in content:
                continue
            route = re.sub("^/api/v1/", "", path)
            special = {"/health": lambda: server.request("GET", "/health"), "upload": lambda: server.upload(variant())}
            reply = special[route]() if route in special else getattr(server, method)(route, **fields)
            self.assertEqual(reply.status, 200, path)
            schema = content["application/json"]["schema"]
            jsonschema.validate(reply.json, {**schema, "components": document["components"]})

import {$, address, button, counting, element, get, may, moment, note, post, reporting, shape} from "./common.js";
import {addDropZone, addFinder, locate, releaseName, remarks, reportAddress, scoreCells} from "./builds.js";

const fields = new URLSearchParams(location.search);
const app = fields.get("app");
const pageSize = 50;
let me;
let page = 1;
let lastRequest = 0;
let chosen = [];

const release = scan => releaseName(scan.VERSION_NAME, scan.ipascan.build);
const isSame = (first, second) => first.MD5 === second.MD5 && first.ipascan.team === second.ipascan.team;

function choice(scan) {
  const box = element("input", {type: "checkbox", "aria-label": `Compare ${scan.FILE_NAME}`});
  box.checked = chosen.some(other => isSame(other, scan));
  box.onchange = () => choose(scan, box.checked);
  return box;
}

function choose(scan, isChosen) {
  chosen = chosen.filter(other => !isSame(other, scan)).concat(isChosen ? [scan] : []);
  $("compare").disabled = chosen.length !== 2;
}

async function remove(scan) {
  if (!confirm(`Delete ${scan.FILE_NAME} and its report?`)) return;
  await post("delete_scan", locate(scan.ipascan));
  choose(scan, false);
  if (page > 1 && $("scans").children.length === 1) page -= 1;
}

function row(scan) {
  const build = scan.ipascan;
  const hasReport = Boolean(build.scanned_at);
  const name = scan.APP_NAME || scan.FILE_NAME;
  const download = (format, label) =>
    element("a", {href: address("api/v1/report", {...locate(build), format}), download: `${scan.FILE_NAME}.${format}`}, label);
  const history = address("scans", {team: build.team, app: scan.PACKAGE_NAME});
  return element("tr", {},
    element("td", {}, hasReport && choice(scan)),
    element("td", {class: "app"}, hasReport ? element("a", {href: reportAddress(build)}, name) : name,
      note([build.team, scan.PACKAGE_NAME, scan.FILE_NAME].filter(Boolean).join(" · ")),
      ...build.matches.map(match => element("mark", {}, match))),
    element("td", {class: "time"}, release(scan), note(moment(scan.TIMESTAMP))),
    ...hasReport ? scoreCells(build) : [element("td", {class: "note", colspan: 2}, build.error ? "Failed" : "Not scanned")],
    element("td", {}, build.tally, ...remarks(build)),
    element("td", {class: "actions"}, scan.PACKAGE_NAME && !app && element("a", {href: history}, "History"),
      hasReport && download("json", "JSON"), hasReport && download("sarif", "SARIF"),
      !hasReport && may(me, "uploader") && button("Scan", () => post("scan", locate(build)).finally(load)),
      may(me, "admin") && button("Delete", () => remove(scan).finally(load))));
}

// By version and build, since an old release may be uploaded after a newer one.
const releaseOrder = (first, second) =>
  release(first).localeCompare(release(second), "en", {numeric: true}) || first.TIMESTAMP.localeCompare(second.TIMESTAMP);

function drawHistory(scans) {
  const part = scan => scan.ipascan.security ?? scan.ipascan;
  const scored = scans.filter(scan => part(scan).score !== null).reverse().sort(releaseOrder);
  $("history").hidden = scored.length === 0;
  const width = $("chart").clientWidth;
  const step = (width - 30) / scored.length;
  const labelled = index => (scored.length - 1 - index) % Math.ceil(90 / step) === 0;
  const x = index => 30 + step * (index + 0.5);
  const y = score => 160 - 1.35 * score;
  $("chart").replaceChildren(
    ...[0, 50, 100].flatMap(score => [
      shape("line", {x1: 30, x2: width, y1: y(score), y2: y(score)}), shape("text", {x: 12, y: y(score) + 4}, `${score}`)]),
    shape("polyline", {points: scored.map((scan, index) => `${x(index)},${y(part(scan).score)}`).join(" ")}),
    ...scored.map((scan, index) => {
      const {score, provisional} = part(scan);
      const figure = scan.ipascan.security ? `${score}` : `${score} overall`;
      return shape("a", {href: reportAddress(scan.ipascan)},
        shape("title", {}, `${release(scan)}: ${figure}${provisional ? ", provisional" : ""}`),
        shape("circle", {cx: x(index), cy: y(score), r: 4, class: provisional ? "provisional" : ""}),
        labelled(index) && shape("text", {x: x(index), y: y(score) - 10, class: "value"}, figure),
        labelled(index) && shape("text", {x: x(index), y: 182}, release(scan).slice(0, 16)));
    }));
}

async function load() {
  const request = ++lastRequest;
  const query = $("search").value.trim();
  const list = await get("scans", {...Object.fromEntries(fields), page, page_size: pageSize, query, bundle_id: app ?? ""});
  if (request !== lastRequest) return;
  $("scans").replaceChildren(...list.content.map(row));
  $("count").textContent = list.count === 0 ? (query || location.search ? "Nothing matches." : "No scans yet.")
    : `${counting(list.count, "scan")}, page ${page} of ${list.num_pages}`;
  $("newer").disabled = page <= 1;
  $("older").disabled = page >= list.num_pages;
  if (app) drawHistory(list.content);
}

export function startScans(caller) {
  me = caller;
  const turnTo = number => {
    page = number;
    return load();
  };
  if (app) $("heading").textContent = `Builds of ${app}`; else addFinder(fields);
  if (!location.search) addDropZone(me, load);
  $("search").value = fields.get("query") ?? "";
  $("search").oninput = reporting(() => turnTo(1));
  $("newer").onclick = reporting(() => turnTo(page - 1));
  $("older").onclick = reporting(() => turnTo(page + 1));
  $("compare").onclick = () => {
    const [older, newer] = [...chosen].sort(releaseOrder).map(scan => scan.ipascan);
    const team = [...new Set([older.team, newer.team])].join();
    location.href = address("compare", {old: older.sha256, new: newer.sha256, team});
  };
  return load();
}

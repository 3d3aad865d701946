// Text from an app reaches the page only as text nodes. Addresses are relative, so a proxy may add a prefix.
const $ = id => document.getElementById(id);
const address = (path, fields) => `${path}?${new URLSearchParams(fields)}`;
const app = new URLSearchParams(location.search).get("app");
const pageSize = 50;
let page = 1;
let lastRequest = 0;
let chosen = [];

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(child => child));
  return node;
}
const element = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS($("chart").namespaceURI, tag), attributes, children);

// Unlike fetch, XMLHttpRequest reports the progress of an upload.
function call(method, path, {body, key, onProgress} = {}) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, path);
    request.responseType = "json";
    request.setRequestHeader("X-Requested-With", "ipascan");
    if (key) request.setRequestHeader("X-Mobsf-Api-Key", key);
    if (onProgress) request.upload.onprogress = event => onProgress(Math.floor(100 * event.loaded / event.total));
    request.onerror = () => reject(new Error("The connection to the server was lost."));
    request.onload = () => {
      if (request.status < 300) return resolve(request.response);
      if (request.status === 401 && !$("sign-in")) location.reload();
      const error = request.status === 401 ? "That is not the key." : request.response?.error;
      reject(new Error(error?.file ?? error ?? `The server answered ${request.status}.`));
    };
    request.send(body);
  });
}
const post = (route, fields) => call("POST", `api/v1/${route}`, {body: new URLSearchParams(fields)});

const reporting = action => async event => {
  $("problem").textContent = "";
  try {
    await action(event);
  } catch (error) {
    $("problem").textContent = error.message;
  }
};

const reportAddress = scan => address("report", {hash: scan.ipascan.sha256});
const release = scan => [scan.VERSION_NAME, scan.ipascan.build && `(${scan.ipascan.build})`].filter(Boolean).join(" ");

function scoreCell({score, grade, provisional, scanned_at, error: problem}) {
  if (score === null) {
    return element("td", {class: "score note"}, scanned_at ? "Incomplete" : problem ? "Failed" : "Not scanned");
  }
  const tone = "AB".includes(grade) ? "good" : grade === "C" ? "warning" : "bad";
  return element("td", {class: "score"}, element("b", {class: tone}, grade), ` ${score}`,
    provisional && element("p", {class: "note"}, "provisional"));
}

function choice(scan) {
  const box = element("input", {type: "checkbox", "aria-label": `Compare ${scan.FILE_NAME}`});
  box.checked = chosen.some(other => other.MD5 === scan.MD5);
  box.onchange = () => choose(scan, box.checked);
  return box;
}

function choose(scan, isChosen) {
  chosen = chosen.filter(other => other.MD5 !== scan.MD5).concat(isChosen ? [scan] : []);
  $("compare").disabled = chosen.length !== 2;
}

function action(label, perform) {
  const button = element("button", {type: "button"}, label);
  button.onclick = reporting(async () => {
    button.disabled = true;
    await perform().finally(load);
  });
  return button;
}

async function remove(scan) {
  if (!confirm(`Delete ${scan.FILE_NAME} and its report?`)) return;
  await post("delete_scan", {hash: scan.MD5});
  choose(scan, false);
  if (page > 1 && $("scans").children.length === 1) page -= 1;
}

function row(scan) {
  const {sha256: hash, scanned_at: hasReport, tally, error: problem} = scan.ipascan;
  const name = scan.APP_NAME || scan.FILE_NAME;
  const download = (format, label, ending) =>
    element("a", {href: address("api/v1/report", {hash, format}), download: `${scan.FILE_NAME}.${ending}`}, label);
  const history = scan.PACKAGE_NAME && !app && element("a", {href: address("./", {app: scan.PACKAGE_NAME})}, "History");
  const time = new Date(scan.TIMESTAMP).toLocaleString(undefined, {dateStyle: "medium", timeStyle: "short"});
  return element("tr", {},
    element("td", {}, hasReport && choice(scan)),
    element("td", {class: "app"}, hasReport ? element("a", {href: reportAddress(scan)}, name) : name,
      element("p", {class: "note"}, [scan.PACKAGE_NAME, scan.FILE_NAME].filter(Boolean).join(" · "))),
    element("td", {}, release(scan)),
    scoreCell(scan.ipascan),
    element("td", {}, tally, problem && element("p", {class: "bad"}, problem)),
    element("td", {class: "time"}, time),
    element("td", {class: "actions"}, history,
      hasReport && download("json", "JSON", "json"), hasReport && download("sarif", "SARIF", "sarif"),
      !hasReport && action("Scan", () => post("scan", {hash})), action("Delete", () => remove(scan))));
}

// By version and build, since an old release may be uploaded after a newer one.
const releaseOrder = (first, second) =>
  release(first).localeCompare(release(second), "en", {numeric: true}) || first.TIMESTAMP.localeCompare(second.TIMESTAMP);

function drawHistory(scans) {
  const scored = scans.filter(scan => scan.ipascan.score !== null).reverse().sort(releaseOrder);
  $("history").hidden = scored.length === 0;
  const width = $("chart").clientWidth;
  const step = (width - 30) / scored.length;
  const labelled = index => (scored.length - 1 - index) % Math.ceil(90 / step) === 0;
  const x = index => 30 + step * (index + 0.5);
  const y = score => 160 - 1.35 * score;
  $("chart").replaceChildren(
    ...[0, 50, 100].flatMap(score => [
      shape("line", {x1: 30, x2: width, y1: y(score), y2: y(score)}), shape("text", {x: 12, y: y(score) + 4}, `${score}`)]),
    shape("polyline", {points: scored.map((scan, index) => `${x(index)},${y(scan.ipascan.score)}`).join(" ")}),
    ...scored.map((scan, index) => {
      const {score, provisional} = scan.ipascan;
      return shape("a", {href: reportAddress(scan)},
        shape("title", {}, `${release(scan)}: ${score}${provisional ? ", provisional" : ""}`),
        shape("circle", {cx: x(index), cy: y(score), r: 4, class: provisional ? "provisional" : ""}),
        labelled(index) && shape("text", {x: x(index), y: y(score) - 10, class: "value"}, `${score}`),
        labelled(index) && shape("text", {x: x(index), y: 182}, release(scan).slice(0, 16)));
    }));
}

async function load() {
  const request = ++lastRequest;
  const query = $("search").value.trim();
  const list = await call("GET", address("api/v1/scans", {page, page_size: pageSize, query, bundle_id: app ?? ""}));
  if (request !== lastRequest) return;
  $("scans").replaceChildren(...list.content.map(row));
  $("count").textContent = list.count === 0 ? (query ? "Nothing matches." : "No scans yet.")
    : `${list.count} ${list.count === 1 ? "scan" : "scans"}, page ${page} of ${list.num_pages}`;
  $("newer").disabled = page <= 1;
  $("older").disabled = page >= list.num_pages;
  if (app) drawHistory(list.content);
}

async function upload(file) {
  const line = $("uploads").appendChild(element("li", {}));
  const tell = (...parts) => line.replaceChildren(`${file.name}: `, ...parts);
  try {
    const body = new FormData();
    body.append("file", file);
    const {sha256: hash} = await call("POST", "api/v1/upload", {body, onProgress: done => tell(`uploading, ${done}%`)});
    tell("scanning");
    await post("scan", {hash});
    tell(element("a", {href: address("report", {hash})}, "Open the report"));
  } catch (error) {
    tell(element("span", {class: "bad"}, error.message));
  }
  await reporting(load)();
}

async function uploadAll(files) {
  for (const file of [...files]) await upload(file);
}

function startList() {
  if (app) $("heading").textContent = `Releases of ${app}`;
  const turnTo = number => {
    page = number;
    return load();
  };
  $("search").oninput = reporting(() => turnTo(1));
  $("newer").onclick = reporting(() => turnTo(page - 1));
  $("older").onclick = reporting(() => turnTo(page + 1));
  $("compare").onclick = () => {
    const [older, newer] = [...chosen].sort(releaseOrder);
    location.href = address("compare", {old: older.ipascan.sha256, new: newer.ipascan.sha256});
  };
  $("sign-out").onclick = reporting(() => call("POST", "sign-out").then(() => location.reload()));
  $("file").onchange = () => {
    uploadAll($("file").files);
    $("file").value = "";
  };
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, event => {
      event.preventDefault();
      $("drop").classList.toggle("over", type === "dragover");
      if (type === "drop") uploadAll(event.dataTransfer.files);
    });
  }
  reporting(load)();
}

function startSignIn() {
  $("sign-in").onsubmit = reporting(async event => {
    event.preventDefault();
    await call("POST", "sign-in", {key: $("key").value.trim()});
    location.reload();
  });
}

if ($("sign-in")) startSignIn(); else startList();

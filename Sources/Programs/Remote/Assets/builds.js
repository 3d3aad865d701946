// What the portfolio and the list of scans share: a build's cells, the search across apps, and uploading.
import {$, address, call, counting, element, may, note, post, reporting} from "./common.js";

export const locate = build => ({hash: build.sha256, team: build.team});
export const reportAddress = build => address("report", locate(build));
export const releaseName = (version, build) => [version, build && `(${build})`].filter(Boolean).join(" ");

function scoreCell(label, part, ...notes) {
  if (part.score === null) return element("td", {class: "score note", "data-label": label}, "Incomplete");
  const tone = "AB".includes(part.grade) ? "good" : part.grade === "C" ? "warning" : "bad";
  return element("td", {class: "score", "data-label": label},
    element("b", {class: `grade ${tone}`}, part.grade), ` ${part.score}`, part.provisional && note("provisional"), ...notes);
}

// A report of version 0.1 has only the overall score.
export function scoreCells(build) {
  const {security, release, as_found: found} = build;
  const shown = security ?? build;
  const differs = found && (found.score !== shown.score || found.grade !== shown.grade);
  const asFound = differs &&
    note(element("a", {href: address("report", {...locate(build), view: "found"})}, `${found.grade} ${found.score} as found`));
  return [
    scoreCell("Security", shown, !security && note("overall, from version 0.1"), asFound),
    release ? scoreCell("Release", release) : element("td", {}),
  ];
}

export const remarks = build => [
  build.suppressed > 0 && note(`${counting(build.suppressed, "place")} suppressed`),
  build.rescan && note(element("a", {href: address("changes", locate(build))},
    `Scanned again: ${build.rescan.added} added, ${build.rescan.removed} removed`)),
  build.error && element("p", {class: "bad"}, build.error),
];

export function addFinder(fields = new URLSearchParams()) {
  const field = (name, label, placeholder) =>
    element("label", {}, label, element("input", {name, placeholder, value: fields.get(name) ?? ""}));
  const latest = element("select", {name: "latest"},
    element("option", {value: "1"}, "Latest builds"), element("option", {value: "0"}, "All builds"));
  latest.value = fields.get("latest") ?? "1";
  $("finder").append(element("form", {class: "card fields", action: "scans", role: "search"},
    field("component", "Component", "Alamofire, or Firebase*"), field("version", "Its version", "5.4, or <5.6"),
    field("host", "Host", "example.com"), field("rule", "Rule", "tls.*"),
    element("label", {}, "In", latest), element("button", {type: "submit"}, "Find across apps")));
}

async function upload(file, team, line) {
  const tell = (...parts) => line.replaceChildren(`${file.name}: `, ...parts);
  try {
    const body = new FormData();
    body.append("team", team);
    body.append("file", file);
    const receipt = await call("POST", "api/v1/upload", {body, onProgress: done => tell(`uploading, ${done}%`)});
    tell("scanning");
    await post("scan", locate(receipt));
    tell(element("a", {href: reportAddress(receipt)}, "Open the report"));
  } catch (error) {
    tell(element("span", {class: "bad"}, error.message));
  }
}

function teamField(me) {
  if (me.team === "*") return element("input", {id: "team", value: "default"});
  return element("select", {id: "team"}, ...me.team.split(",").map(name => element("option", {value: name}, name)));
}

export function addDropZone(me, reload) {
  if (!may(me, "uploader")) return;
  const [picker, team] = [element("input", {id: "file", type: "file", multiple: ""}), teamField(me)];
  const drop = element("label", {id: "drop"}, element("b", {}, "Drop an IPA here, or choose one"),
    element("span", {class: "note"}, "A zipped .app or .xcarchive and a Mach-O file work too."), picker);
  const lines = element("ul", {id: "uploads", "aria-live": "polite"});
  $("drop-zone").append(element("div", {class: "fields"}, drop, element("label", {}, "For the team", team)), lines);
  async function uploadAll(files) {
    for (const file of [...files]) {
      await upload(file, team.value, lines.appendChild(element("li", {})));
      await reporting(reload)();
    }
  }
  picker.onchange = () => {
    uploadAll(picker.files);
    picker.value = "";
  };
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, event => {
      event.preventDefault();
      drop.classList.toggle("over", type === "dragover");
      if (type === "drop") uploadAll(event.dataTransfer.files);
    });
  }
}

import {$, address, counting, element, get, moment, note, shape} from "./common.js";
import {addDropZone, addFinder, releaseName, remarks, reportAddress, scoreCells} from "./builds.js";

// The server sends them by score, and sorting is stable.
const orders = {
  score: () => 0,
  new: (first, second) => second.new_untriaged - first.new_untriaged,
  time: (first, second) => second.uploaded_at.localeCompare(first.uploaded_at),
  name: (first, second) => first.name.localeCompare(second.name),
};
let apps = [];

// Every line has the same scale, from 0 to 100.
function trendCell(scores) {
  if (scores.length < 2) return element("td", {});
  const points = scores.map((score, index) => [4 + 88 * index / (scores.length - 1), 27 - 0.24 * score]);
  const [cx, cy] = points.at(-1);
  const step = scores.at(-1) - scores.at(-2);
  return element("td", {class: "trend"},
    shape("svg", {viewBox: "0 0 96 30", role: "img"}, shape("title", {}, scores.join(", ")),
      shape("polyline", {points: points.join(" ")}), shape("circle", {cx, cy, r: 2.5})),
    step !== 0 && element("span", {class: step > 0 ? "good" : "bad"}, step > 0 ? `+${step}` : `−${-step}`));
}

function triageCell(app) {
  const fresh = app.new_untriaged > 0 && element("a", {class: "fresh", href: `${reportAddress(app)}#findings`}, `${app.new_untriaged} new`);
  const rest = fresh ? ` of ${counting(app.untriaged, "place")}` : app.untriaged ? counting(app.untriaged, "place") : "Nothing";
  return element("td", {class: "triage"}, element("p", {}, fresh, rest), ...remarks(app));
}

function row(app) {
  const history = address("scans", {team: app.team, ...app.bundle_id ? {app: app.bundle_id} : {query: app.name}});
  return element("tr", {},
    element("td", {class: "app"}, element("a", {href: reportAddress(app)}, app.name),
      note([app.team, app.bundle_id].filter(Boolean).join(" · "))),
    element("td", {class: "time"}, releaseName(app.version, app.build), note(moment(app.uploaded_at))),
    ...scoreCells(app), trendCell(app.trend), triageCell(app),
    element("td", {class: "actions"}, element("a", {href: history}, counting(app.builds, "build"))));
}

function draw() {
  const query = $("search").value.trim().toLowerCase();
  const shown = apps.filter(app => [app.name, app.bundle_id, app.team].join(" ").toLowerCase().includes(query));
  const sum = value => shown.reduce((total, app) => total + value(app), 0);
  const totals = {
    "Apps": shown.length,
    "Graded D or F": sum(app => ["D", "F"].includes((app.security ?? app).grade)),
    "New places to triage": sum(app => app.new_untriaged),
    "Suppressed places": sum(app => app.suppressed),
  };
  $("totals").replaceChildren(...Object.entries(totals).map(([label, count]) =>
    element("li", {class: "card"}, element("b", {}, `${count}`), element("span", {class: "note"}, label))));
  $("apps").replaceChildren(...shown.sort(orders[$("order").value]).map(row));
  $("count").textContent = shown.length ? counting(shown.length, "app") : query ? "Nothing matches." : "No apps yet.";
}

async function load() {
  ({apps} = await get("portfolio"));
  draw();
}

export function startPortfolio(me) {
  $("search").oninput = $("order").onchange = draw;
  addDropZone(me, load);
  addFinder();
  return load();
}

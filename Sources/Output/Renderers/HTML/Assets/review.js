
// Triage and manual tests. The browser keeps them by app, over what the policy has recorded, and they export as policy
// entries. A place is known by its rule and its fingerprint, so its mark also holds in a later build's report.
const STATES = { confirmed: "Confirmed", "false-positive": "False positive", accepted: "Accepted" };
const RESULTS = { pass: "Pass", fail: "Fail", "not-applicable": "Not applicable" };

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const badge = (state, prefix = "") => element("span", { className: `badge ${state}` }, prefix + state.replace("-", " "));

function menuOf(choices, blank, label) {
  const options = Object.entries({ "": blank, ...choices }).map(([value, text]) => new Option(text, value));
  return element("select", { ariaLabel: label }, ...options);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

// Each mark is { state, note, release }. All are read again before each change, so that two tabs lose nothing.
class Marks {
  isKept = true;
  #marks = {};

  constructor(app) {
    this.name = `ipascan-review-1:${app}`;
    this.load();
  }

  load() {
    try {
      if (this.isKept) this.#marks = { ...JSON.parse(localStorage.getItem(this.name)) };
    } catch (error) {
      if (!(error instanceof SyntaxError)) this.isKept = false;
    }
  }

  get(key, states) {
    const mark = this.#marks[key];
    const isSound = typeof mark?.note === "string" && (mark.state === "" || Object.hasOwn(states, mark.state));
    return isSound ? mark : undefined;
  }

  edit(change) {
    this.load();
    change(this.#marks);
    try {
      localStorage.setItem(this.name, JSON.stringify(this.#marks));
    } catch {
      this.isKept = false;
    }
  }
}

// A place or a control: something that can be marked.
class Subject {
  constructor(marks, node, key, states, recorded) {
    Object.assign(this, { marks, node, key, states, recorded });
  }

  get mark() {
    const own = this.marks.get(this.key, this.states);
    // Only an edit of the policy takes back what the policy says.
    return own ? { ...own, state: own.state || this.recorded.state } : this.recorded;
  }

  get isExported() {
    const { state, note } = this.mark;
    return Boolean(state || note.trim()) && (state !== this.recorded.state || note.trim() !== this.recorded.note);
  }
}

// JSON's strings are YAML's too, once what YAML forbids in a file is escaped.
function yamlText(text) {
  const escape = (character) => "\\u" + character.charCodeAt(0).toString(16).padStart(4, "0");
  const whole = text.replace(/\p{Surrogate}/gu, "\ufffd");
  return JSON.stringify(whole).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g, escape);
}

function yamlList(name, entries) {
  const word = (text) => (/^\w[\w.-]*$/.test(text) && text !== "null" ? text : yamlText(text));
  const line = ([key, value]) => `${key}: ${Array.isArray(value) ? `[${value.map(word).join(", ")}]` : word(value)}`;
  const item = (entry) => "  - " + Object.entries(entry).filter(([, value]) => value).map(line).join("\n    ");
  return entries.length ? [`${name}:`, ...entries.map(item)] : [];
}

class Review {
  views = [];
  places = [];
  controls = [];

  constructor(panel) {
    this.panel = panel;
    this.marks = new Marks(panel.dataset.app);
    for (const finding of all("#finding_list .finding")) this.addFinding(finding);
    for (const cell of all(".manual")) this.addControl(cell);
    this.addCounts();
    this.addPanel();
    addEventListener("storage", () => {
      this.marks.load();
      this.show();
    });
    this.show();
  }

  show() {
    for (const view of this.views) view();
  }

  change(subjects, fields) {
    this.marks.edit((marks) => {
      for (const { key, mark } of subjects) marks[key] = { ...mark, ...fields };
    });
    this.show();
  }

  addFinding(finding) {
    const rule = finding.dataset.rule;
    const places = all(".places > li[data-fingerprint]", finding).map((node) => {
      const name = node.dataset.identity ?? node.dataset.fingerprint;
      const recorded = { state: node.dataset.triage ?? "", note: node.closest("[data-note]")?.dataset.note ?? "" };
      return Object.assign(new Subject(this.marks, node, `${rule} ${name}`, STATES, recorded), { rule, name });
    });
    if (!places.length) return;
    this.places.push(...places);

    // A filter narrows what the controls of the whole finding act on.
    const shown = () => places.filter(({ node }) => !node.hidden && !node.closest(".part").hidden);
    const buttons = Object.entries(STATES).map(([value, text]) => element("button", { type: "button", value }, text));
    const isEvery = (state) => shown().length > 0 && shown().every(({ mark }) => mark.state === state);
    for (const button of buttons) {
      button.onclick = () => this.change(shown(), { state: isEvery(button.value) ? "" : button.value });
    }
    const note = element("textarea", { rows: 2, placeholder: "Note", ariaLabel: "Note on this finding" });
    note.oninput = () => this.change(shown(), { note: note.value });
    const heading = element("h4");
    const hint = element("p", { className: "note" }, "Say in the note why this is accepted. The policy needs that.");
    const written = element("p", { className: "prose printed" });
    const choices = element("div", { className: "choices" }, ...buttons);
    const controls = element("div", { className: "triage" }, heading, choices, note, hint, written);
    finding.querySelector(".recorded")?.remove();
    finding.querySelector(".advice").append(controls);

    const view = () => {
      const notes = [...new Set(places.map(({ mark }) => mark.note.trim()))];
      const count = shown().length;
      heading.textContent = count < places.length ? `Review of the ${count} of ${places.length} places shown` : "Review";
      for (const button of buttons) button.ariaPressed = isEvery(button.value);
      if (document.activeElement !== note) note.value = shown().map(({ mark }) => mark.note).find(Boolean) ?? "";
      written.textContent = notes.length === 1 ? notes[0] : "";
      controls.classList.toggle("blank", !written.textContent);
      hint.hidden = !places.some(({ mark }) => mark.state === "accepted" && !mark.note.trim());
      this.showTally(finding, places);
      for (const place of places) this.showPlace(place, notes.length > 1);
    };
    this.views.push(view);
    // The menus of the places wait for the finding to be opened, since a large app has thousands.
    const unfold = () => {
      if (finding.open && places.length > 1) for (const place of places) place.menu ??= this.addMenu(place);
      view();
    };
    finding.addEventListener("toggle", unfold);
    document.getElementById("filters").addEventListener("filtered", () => finding.open && view());
    if (finding.open) unfold();
  }

  addMenu(place) {
    const menu = menuOf(STATES, "Undecided", "Triage of this place");
    menu.onchange = () => this.change([place], { state: menu.value });
    place.node.prepend(menu);
    return menu;
  }

  showTally(finding, places) {
    const badges = Object.keys(STATES).flatMap((state) => {
      const count = places.filter(({ mark }) => mark.state === state).length;
      return count ? [badge(state, count < places.length ? `${count} ` : "")] : [];
    });
    finding.querySelector(".decisions").replaceChildren(...badges);
  }

  showPlace(place, hasOwnNote) {
    const { node, menu, mark } = place;
    const note = hasOwnNote ? mark.note.trim() : "";
    if (menu) menu.value = mark.state;
    if (mark.state) node.dataset.triage = mark.state;
    else delete node.dataset.triage;
    node.querySelector(".decision")?.remove();
    if (!mark.state && !note) return;
    const parts = [mark.state ? badge(mark.state) : "", element("span", { className: "prose" }, " " + note)];
    node.append(element("p", { className: "decision" }, ...parts));
  }

  addControl(cell) {
    const { control: id, result: state = "", note: text = "", release } = cell.dataset;
    const control = new Subject(this.marks, cell, id, RESULTS, { state, note: text, release });
    this.controls.push(control);
    const menu = menuOf(RESULTS, "Not tested", `Result of ${id}`);
    const note = element("input", { placeholder: "Note", ariaLabel: `Note on ${id}` });
    const current = this.panel.dataset.release;
    menu.onchange = () => this.change([control], { state: menu.value, release: current });
    note.oninput = () => this.change([control], { note: note.value, release: control.mark.release ?? current });
    cell.append(element("div", { className: "choices" }, menu, note));

    this.views.push(() => {
      const { mark } = control;
      menu.value = mark.state;
      if (document.activeElement !== note) note.value = mark.note;
      const isOlder = (mark.state || mark.note) && mark.release && mark.release !== current;
      cell.querySelector(".decision").replaceChildren(
        mark.state ? badge(mark.state) : "",
        element("span", { className: "prose printed" }, " " + mark.note),
        isOlder ? element("span", { className: "note" }, ` (tested on ${mark.release})`) : "",
      );
    });
  }

  // The counts of the printed summary start from those of the policy.
  addCounts() {
    for (const figure of all("[data-counts]")) {
      const start = Number(figure.textContent);
      const has = ({ state }) => (state || "undecided") === figure.dataset.counts;
      const subjects = Object.hasOwn(RESULTS, figure.dataset.counts) ? this.controls : this.places;
      const sum = () => subjects.reduce((total, { mark, recorded }) => total + has(mark) - has(recorded), start);
      this.views.push(() => (figure.textContent = sum()));
    }
  }

  get yaml() {
    const app = this.panel.dataset.bundle;
    const places = this.places.filter((place) => place.isExported);
    const triage = groupBy(places, ({ rule, mark }) => [rule, mark.state, mark.note.trim()]).map((group) => {
      const { rule, mark } = group[0];
      const fingerprint = [...new Set(group.map(({ name }) => name))];
      return { rule, "bundle-id": app, fingerprint, state: mark.state, note: mark.note.trim() };
    });
    const manual = this.controls.filter((control) => control.isExported).map(({ key, mark }) => {
      return { control: key, "bundle-id": app, result: mark.state, note: mark.note.trim(), release: mark.release };
    });
    return [...yamlList("triage", triage), ...yamlList("manual", manual)].join("\n");
  }

  get status() {
    const count = (subjects, noun) => `${subjects.length} ${noun}${subjects.length === 1 ? "" : "s"}`;
    const [places, controls] = [this.places, this.controls].map((some) => some.filter((one) => one.isExported));
    const unexplained = places.filter(({ mark }) => mark.state === "accepted" && !mark.note.trim());
    const sentences = [
      places.length + controls.length
        ? `To export: ${count(places, "place")} and ${count(controls, "manual test")}.`
        : "Nothing new to export.",
      unexplained.length && `Add a note to the ${count(unexplained, "accepted place")} without one, or the policy is refused.`,
      !this.marks.isKept && "This browser keeps nothing for this page, so export before you close it.",
    ];
    return sentences.filter(Boolean).join(" ");
  }

  addPanel() {
    const panel = this.panel;
    const entries = panel.querySelector("pre");
    panel.querySelector(".download").onclick = () => {
      const href = URL.createObjectURL(new Blob([`\n${this.yaml}\n`], { type: "text/yaml" }));
      element("a", { href, download: "ipascan-review.yml" }).click();
    };
    panel.querySelector(".forget").onclick = () => {
      if (!confirm("Forget all marks and notes that this browser keeps for this app?")) return;
      this.marks.edit((marks) => Object.keys(marks).forEach((key) => delete marks[key]));
      this.show();
    };
    this.views.push(() => {
      entries.textContent = this.yaml;
      panel.querySelector("[role=status]").textContent = this.status;
      panel.querySelector(".copy").textContent = "Copy";
      for (const part of all("pre, button", panel)) part.hidden = !entries.textContent;
    });
    panel.hidden = false;
  }
}

for (const panel of all("#export")) new Review(panel);

"use strict";

// The page is whole without this script, which only filters, sorts, unfolds and copies.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function setUpFilters(filters) {
  const findings = all("#finding_list > .finding");
  const menus = all("select", filters);
  const search = filters.querySelector("input");
  const toggle = filters.querySelector("button");
  let texts;

  function apply() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length) texts ??= findings.map((finding) => finding.textContent.toLowerCase());
    findings.forEach((finding, index) => {
      const isChosen = menus.every((menu) => !menu.value || finding.dataset[menu.name].split(" ").includes(menu.value));
      finding.hidden = !(isChosen && words.every((word) => texts[index].includes(word)));
    });
    const shown = findings.filter((finding) => !finding.hidden).length;
    filters.querySelector("[role=status]").textContent = `${shown} of ${findings.length} shown`;
  }

  filters.addEventListener("input", apply);
  filters.addEventListener("change", apply);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  filters.addEventListener("reset", () => {
    for (const control of [search, ...menus]) control.value = "";
    apply();
  });
  toggle.addEventListener("click", () => {
    const opens = toggle.textContent === "Expand all";
    for (const finding of findings) finding.open = opens;
    toggle.textContent = opens ? "Collapse all" : "Expand all";
  });
  filters.hidden = false;
  apply();
}

function reveal(hash) {
  const finding = document.getElementById(hash.slice(1));
  if (!finding?.matches(".finding")) return;
  if (finding.hidden) document.getElementById("filters").dispatchEvent(new Event("reset"));
  finding.open = true;
  finding.scrollIntoView();
}

function setUpSorting(table) {
  const headings = all("th", table);
  const body = table.tBodies[0];
  const collator = new Intl.Collator("en", { numeric: true });

  function sort(heading, column) {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const keyed = [...body.rows].map((row) => {
      const cell = row.cells[column];
      return { row, key: cell.querySelector("[data-number]")?.dataset.number ?? cell.textContent.trim() };
    });
    // Rows without a value stay last either way.
    keyed.sort((a, b) => !a.key - !b.key || direction * collator.compare(a.key, b.key));
    for (const { row } of keyed) body.append(row);
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  }

  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sort(heading, column));
    heading.append(button);
  });
}

// Where the clipboard is closed to the page, the text is left selected for the keyboard.
async function copy(button) {
  const entry = button.previousElementSibling;
  getSelection().selectAllChildren(entry);
  try {
    await navigator.clipboard.writeText(entry.textContent + "\n");
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
}

all("#filters").forEach(setUpFilters);
all(".sortable table").forEach(setUpSorting);
for (const button of all(".copy")) button.hidden = false;

addEventListener("click", ({ target }) => {
  if (target.matches(".copy")) copy(target);
  const link = target.closest("a[href^='#']");
  if (link) reveal(link.hash);
});
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);

let openedForPrint = [];
addEventListener("beforeprint", () => {
  const isShort = (fold) => all("li, tr", fold).length <= 40;
  openedForPrint = all("details:not([open])").filter((fold) => fold.matches(".finding") || isShort(fold));
  for (const fold of openedForPrint) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of openedForPrint) fold.open = false;
});

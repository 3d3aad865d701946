"use strict";

// The page is whole without this script, which only sorts, unfolds and copies. The others follow it in one
// element, and use its `all`.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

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

all(".sortable table").forEach(setUpSorting);
for (const button of all(".copy")) button.hidden = false;

addEventListener("click", ({ target }) => {
  if (target.matches(".copy")) copy(target);
  const link = target.closest("a[href^='#']");
  if (link) reveal(link.getAttribute("href"));
});
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);

let openedForPrint = [];
addEventListener("beforeprint", () => {
  const isShort = (fold) => all("li, tr", fold).length <= 40;
  // Third-party detail and the code at each place would make a book of it.
  const staysFolded = "td *, .foreign, .part:not([data-owner=app]) *, .places > li *, .ways *";
  const isWanted = (fold) => fold.matches(".finding") || (!fold.matches(staysFolded) && isShort(fold));
  openedForPrint = all("details:not([open])").filter(isWanted);
  for (const fold of openedForPrint) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of openedForPrint) fold.open = false;
});


// The filters of the findings. They choose places, and a finding is shown while one of its places is.
function setUpFilters(filters) {
  const findings = all("#finding_list .finding");
  const menus = all("select", filters);
  const search = filters.querySelector("input");
  const toggle = filters.querySelector("button");
  const texts = new Map();

  // What a place has under a menu's name. It may have that from its part or its finding.
  function valuesOf(place, name) {
    const inherited = (key) => place.closest(`[data-${key}]`)?.dataset[key];
    if (name === "triage") return [inherited("triage") ?? "undecided"];
    if (name !== "verdict") return inherited(name).split(" ");
    const baseline = inherited("baseline");
    return [baseline, inherited("gate") && baseline !== "known" && "fails-the-gate"];
  }

  // A part's own text with its finding's, so that the name of one SDK finds that SDK's places alone.
  function textOf(part, finding) {
    if (!texts.has(part)) {
      const pieces = [part, ...all("summary > .badge, h3, .advice > .prose, .recorded, .references", finding)];
      texts.set(part, pieces.map((piece) => piece.textContent).join(" ").toLowerCase());
    }
    return texts.get(part);
  }

  function filterPart(part, finding, chosen, words) {
    const fits = (place) => chosen.every((menu) => valuesOf(place, menu.name).includes(menu.value));
    const places = all(".places > li", part);
    for (const place of places) place.hidden = !fits(place);
    const hasPlace = places.length ? places.some((place) => !place.hidden) : fits(part);
    part.hidden = !(hasPlace && words.every((word) => textOf(part, finding).includes(word)));
  }

  // A fold goes when nothing in it is left, and opens when nothing outside it is.
  function adjustFolds(finding) {
    const isLeft = (place) => !place.hidden && !place.closest(".part").hidden;
    for (const fold of all(".more:has(.places)", finding)) {
      const inside = all(".places > li", fold).filter(isLeft).length;
      fold.hidden = inside === 0;
      if (inside > 0 && inside === all(".places > li", fold.parentElement).filter(isLeft).length) fold.open = true;
    }
  }

  function apply() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = menus.filter((menu) => menu.value);
    for (const finding of findings) {
      const parts = all(".part", finding);
      for (const part of parts) filterPart(part, finding, chosen, words);
      finding.hidden = parts.every((part) => part.hidden);
      if (!finding.hidden) adjustFolds(finding);
    }
    for (const chapter of all(".chapter")) chapter.hidden = all(".finding", chapter).every((finding) => finding.hidden);
    const shown = findings.filter((finding) => !finding.hidden).length;
    filters.querySelector("[role=status]").textContent = `${shown} of ${findings.length} shown`;
    filters.dispatchEvent(new Event("filtered"));
  }

  function choose(values) {
    for (const control of [search, ...menus]) control.value = values[control.name] ?? "";
    apply();
  }

  filters.addEventListener("input", apply);
  filters.addEventListener("change", apply);
  filters.addEventListener("reset", () => choose({}));
  for (const link of all("a[data-verdict]")) link.addEventListener("click", () => choose(link.dataset));
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea")) return;
    event.preventDefault();
    search.focus();
  });
  toggle.addEventListener("click", () => {
    const opens = toggle.textContent === "Expand all";
    for (const finding of findings) finding.open = opens;
    toggle.textContent = opens ? "Collapse all" : "Expand all";
  });
  filters.hidden = false;
  apply();
}

all("#filters").forEach(setUpFilters);

// Adds the team's triage to a report page. A decision changes the scores, so the page is loaded again after each.
import("./common.js").then(async ({$, counting, element, get, may, moment, onSubmit, post}) => {
  const scan = {hash: $("host").dataset.hash, team: $("host").dataset.team};
  const states = {
    "confirmed": "Confirmed: it is real, and still counts",
    "false-positive": "False positive: it stops counting",
    "accepted": "Accepted risk: it stops counting",
    "open": "Open: withdraw the decision",
  };
  const lapses = {
    "expired": "it has expired",
    "more-severe": "the place has become more severe",
    "more-places": "more places now look like this one",
  };
  const nameOf = place => place.identity ?? place.fingerprint;
  const [me, {decisions}] = await Promise.all([get("me"), get("triage", scan)]);
  const decisionsByName = new Map(decisions.map(decision => [nameOf(decision), decision]));

  // The report itself shows the state and the note of a decision that holds.
  function byline({state, note, author, time, expires, lapsed}) {
    const made = `${author}, ${moment(time)}${expires ? `, until ${expires}` : ""}`;
    if (!lapsed) return element("p", {class: "note byline"}, `By ${made}`);
    return element("p", {class: "byline lapsed"}, `Needs another look, since ${lapses[lapsed]}. It was ${state} (${made}). ${note}`);
  }

  function openDialog(finding, names) {
    const known = names.length === 1 ? decisionsByName.get(names[0]) : null;
    const choices = Object.entries(states).filter(([state]) => state !== "open" || names.some(name => decisionsByName.has(name)));
    const cancel = element("button", {type: "button"}, "Cancel");
    const form = element("form", {},
      element("h2", {}, `Triage ${counting(names.length, "place")}`),
      element("p", {class: "note"}, finding.querySelector("h3").firstChild.textContent),
      element("div", {}, ...choices.map(([value, label]) =>
        element("label", {}, element("input", {type: "radio", name: "state", value, required: ""}), ` ${label}`))),
      element("label", {}, "Reason", element("textarea", {name: "note", rows: 3, maxlength: 2000}, known?.note)),
      element("label", {}, "Last day, if any", element("input", {type: "date", name: "expires", min: new Date().toISOString().slice(0, 10)})),
      element("p", {class: "note"}, "It holds for this build and the app's later ones, and for their gates."),
      element("p", {id: "problem", role: "alert"}),
      element("p", {class: "buttons"}, cancel, element("button", {type: "submit"}, "Save")));
    form.elements.state.value = known?.state ?? "";
    if (known && !known.lapsed) form.elements.expires.value = known.expires ?? "";
    onSubmit(form, async fields => {
      await post("triage", {...scan, ...Object.fromEntries(fields), fingerprint: names.join()});
      sessionStorage.setItem("finding", finding.id);
      location.reload();
    });
    const dialog = document.body.appendChild(element("dialog", {id: "review"}, form));
    cancel.onclick = () => dialog.close();
    dialog.onclose = () => dialog.remove();
    dialog.showModal();
  }

  function control(label, finding, names) {
    const node = element("button", {type: "button", class: "review"}, label);
    node.onclick = () => openDialog(finding, names);
    return node;
  }

  for (const finding of document.querySelectorAll(".finding")) {
    const places = [...finding.querySelectorAll("[data-fingerprint]")];
    for (const place of places) {
      const name = nameOf(place.dataset);
      if (decisionsByName.has(name)) place.append(byline(decisionsByName.get(name)));
      if (may(me, "reviewer")) place.prepend(control("Triage", finding, [name]));
    }
    const names = [...new Set(places.map(place => nameOf(place.dataset)))];
    if (may(me, "reviewer") && names.length > 1) {
      places[0].closest(".part").before(element("p", {class: "review-all"}, control("Triage all listed", finding, names)));
    }
  }

  // Back to the finding that was being triaged, if any of it still stands.
  const last = $(sessionStorage.getItem("finding"));
  sessionStorage.removeItem("finding");
  if (last) {
    last.open = true;
    last.scrollIntoView();
  }
});

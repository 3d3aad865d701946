
// The picture of the flows filters their list. Without script, its links jump to the routes.
function setUpPicture(figure) {
  const routes = all("#flow_list > .route");
  const status = figure.querySelector("[role=status]");
  const reset = figure.querySelector("button");
  const invitation = status.textContent;
  let current = null;

  // `choice` is a box or a band of the picture, or null for all flows.
  function choose(choice) {
    current = choice;
    // A box names one end, and a band or a route both.
    const agree = (one, other) =>
      ["source", "sink"].every((end) => !(end in one.dataset) || one.dataset[end] === other.dataset[end]);
    for (const route of routes) route.hidden = choice !== null && !agree(choice, route);
    const shown = routes.filter((route) => !route.hidden);
    for (const shape of all("a", figure)) {
      shape.classList.toggle("faded", !shown.some((route) => agree(shape, route)));
      shape.classList.toggle("chosen", shape === choice);
    }
    if (choice) for (const route of shown) route.open = true;
    status.textContent = choice ? `${shown.length} of ${routes.length} routes shown below.` : invitation;
    reset.hidden = !choice;
  }

  figure.addEventListener("click", (event) => {
    const shape = event.target.closest("a");
    if (!shape) return;
    event.preventDefault();
    choose(shape === current ? null : shape);
  });
  reset.addEventListener("click", () => choose(null));
}

all("#flows .figure").forEach(setUpPicture);

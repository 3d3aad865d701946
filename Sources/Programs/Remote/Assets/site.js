import {$, call, get, may, onSubmit, reporting} from "./common.js";
import {startAccount, startAudit, startPeople} from "./accounts.js";
import {startPortfolio} from "./portfolio.js";
import {startScans} from "./scans.js";

function startSignIn() {
  const signIn = options => call("POST", "sign-in", options).then(() => location.reload());
  onSubmit($("with-password"), fields => signIn({body: new URLSearchParams(fields)}));
  onSubmit($("with-key"), () => signIn({key: $("key").value.trim()}));
}

function fillNavigation(me) {
  $("me").textContent = `${me.name} · ${me.role}`;
  $("sign-out").hidden = me.single_sign_on;
  $("sign-out").onclick = reporting(() => call("POST", "sign-out").then(() => location.reload()));
  for (const link of document.querySelectorAll("nav a:not(.brand)")) {
    link.hidden = !may(me, link.dataset.role ?? "viewer");
    if (link.pathname === location.pathname) link.setAttribute("aria-current", "page");
  }
}

const starts = {portfolio: startPortfolio, scans: startScans, people: startPeople, audit: startAudit, account: startAccount};
const page = document.querySelector("main").dataset.page;
if (page === "sign-in") {
  startSignIn();
} else if (page) {
  reporting(async () => {
    const me = await get("me");
    fillNavigation(me);
    await starts[page](me);
  })();
}

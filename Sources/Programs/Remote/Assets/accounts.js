// The pages about people: users and tokens, the audit trail, and one's own account.
import {$, address, button, element, get, moment, onSubmit, post, reporting} from "./common.js";

const cells = (...texts) => texts.map(text => element("td", {}, text));
const teams = team => team === "*" ? "all teams" : team?.replaceAll(",", ", ");

function userRow(user) {
  function edit() {
    const fields = $("user-form").elements;
    for (const name of ["name", "role", "team"]) fields[name].value = user[name];
    fields.role.focus();
  }
  const remove = () => confirm(`Delete ${user.name}?`) && post("delete_user", {name: user.name}).then(loadPeople);
  return element("tr", {}, ...cells(user.name, user.role, teams(user.team), user.has_password ? "A password" : "Single sign-on"),
    element("td", {class: "actions"}, button("Edit", edit), button("Delete", remove)));
}

function tokenRow(token) {
  const revoke = () => confirm(`Revoke ${token.name}?`) && post("revoke_token", {id: token.id}).then(loadPeople);
  return element("tr", {}, ...cells(`${token.name} (token ${token.id})`, token.role, teams(token.team), moment(token.created_at)),
    element("td", {class: "actions"}, button("Revoke", revoke)));
}

async function loadPeople() {
  const [{users}, {tokens}] = await Promise.all([get("users"), get("tokens")]);
  $("users").replaceChildren(...users.map(userRow));
  $("tokens").replaceChildren(...tokens.map(tokenRow));
}

export function startPeople(me) {
  for (const field of document.getElementsByName("team")) field.defaultValue = me.team === "*" ? "default" : me.team;
  onSubmit($("user-form"), async fields => {
    await post("users", fields);
    $("user-form").reset();
    await loadPeople();
  });
  onSubmit($("token-form"), async fields => {
    const {token} = await post("tokens", fields);
    $("new-token").querySelector("code").textContent = token;
    $("new-token").hidden = false;
    $("token-form").reset();
    await loadPeople();
  });
  return loadPeople();
}

function auditRow({time, actor, action, team, subject, detail}) {
  const isOfScan = ["upload", "scan", "triage"].includes(action);
  const target = isOfScan ? element("a", {href: address("report", {hash: subject, team})}, subject.slice(0, 12))
    : ["delete", "policy"].includes(action) ? subject.slice(0, 12) : subject;
  return element("tr", {}, element("td", {class: "time"}, moment(time)), ...cells(actor, action, teams(team), target, detail));
}

export function startAudit() {
  const limit = 200;
  let before = "";
  async function load() {
    const {entries} = await get("audit", {before, limit});
    $("entries").append(...entries.map(auditRow));
    before = entries.at(-1)?.id;
    $("older").hidden = entries.length < limit;
  }
  $("older").onclick = reporting(load);
  return load();
}

export function startAccount(me) {
  $("heading").textContent = me.name;
  $("rights").textContent = `You have the role ${me.role} for ${teams(me.team)}.`;
  $("password-form").hidden = !me.has_password;
  onSubmit($("password-form"), async fields => {
    $("done").textContent = "";
    await post("password", fields);
    $("password-form").reset();
    $("done").textContent = "Changed. Your other sessions have ended.";
  });
}

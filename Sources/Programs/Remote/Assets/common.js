// Text from an app or a person reaches a page only as text nodes. Addresses are relative, so a proxy may add a prefix.
export const $ = id => document.getElementById(id);
export const address = (path, fields) => `${path}?${new URLSearchParams(fields)}`;
export const counting = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const moment = time => new Date(time).toLocaleString(undefined, {dateStyle: "medium", timeStyle: "short"});

const roles = ["viewer", "uploader", "reviewer", "admin"];
export const may = (me, role) => roles.indexOf(me.role) >= roles.indexOf(role);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(child => child));
  return node;
}
export const element = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
export const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
export const note = (...children) => element("p", {class: "note"}, ...children);

// Unlike fetch, XMLHttpRequest reports the progress of an upload.
export function call(method, path, {body, key, onProgress} = {}) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, path);
    request.responseType = "json";
    request.setRequestHeader("X-Requested-With", "ipascan");
    if (key) request.setRequestHeader("X-Mobsf-Api-Key", key);
    if (onProgress) request.upload.onprogress = event => onProgress(Math.floor(100 * event.loaded / event.total));
    request.onerror = () => reject(new Error("The connection to the server was lost."));
    request.onload = () => {
      if (request.status < 300) return resolve(request.response);
      if (request.status === 401 && path !== "sign-in") location.reload();
      const refusal = key ? "That is not the key." : "The name or the password is wrong.";
      const error = request.status === 401 ? refusal : request.response?.error;
      reject(new Error(error?.file ?? error ?? `The server answered ${request.status}.`));
    };
    request.send(body);
  });
}
export const get = (route, fields = {}) => call("GET", address(`api/v1/${route}`, fields));
export const post = (route, fields) => call("POST", `api/v1/${route}`, {body: new URLSearchParams(fields)});

// Shows what goes wrong in the element `problem`.
export const reporting = action => async event => {
  $("problem").textContent = "";
  try {
    await action(event);
  } catch (error) {
    $("problem").textContent = error.message;
    $("problem").scrollIntoView({block: "nearest"});
  }
};

export function onSubmit(form, action) {
  form.onsubmit = reporting(event => {
    event.preventDefault();
    return action(new FormData(form));
  });
}

export function button(label, action) {
  const node = element("button", {type: "button"}, label);
  node.onclick = reporting(async () => {
    node.disabled = true;
    try {
      await action();
    } finally {
      node.disabled = false;
    }
  });
  return node;
}

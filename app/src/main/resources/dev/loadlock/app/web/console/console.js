// Pages are rendered by the server. This opens some of them as dialogs, sends forms without
// leaving the page, and keeps running things up to date.
"use strict";

const UNREACHABLE = "The server did not answer. Check that it is running, then try again.";
const POLL_MILLIS = 1000;
const TOAST_MILLIS = 5000;
const root = document.documentElement;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// This runs before the first paint, so a chosen theme never flashes.
if (localStorage.theme) root.dataset.theme = localStorage.theme;

function switchTheme() {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const wasDark = root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark;
  if (wasDark === systemIsDark) {
    localStorage.theme = root.dataset.theme = wasDark ? "light" : "dark";
  } else {
    delete localStorage.theme;
    delete root.dataset.theme;
  }
}

function toast(text) {
  const element = document.querySelector(".toast");
  if (element) element.textContent = text;
}

// Asks for a part of a page. Resolves to null when the server sends the browser elsewhere.
async function ask(url, options = {}) {
  const response = await fetch(url, { ...options, headers: { "Console-Part": "true" } });
  const next = response.headers.get("Console-Location");
  if (next) {
    if (options.done && response.ok) sessionStorage.done = options.done;
    location.assign(next);
    return null;
  }
  const text = await response.text();
  const isHtml = response.headers.get("Content-Type")?.startsWith("text/html");
  const nodes = isHtml ? [...parse(text).body.childNodes] : problem(text || UNREACHABLE);
  return { ok: response.ok, refused: [403, 409].includes(response.status), nodes };
}

function problem(text) {
  const notice = document.getElementById("problem").content.firstElementChild.cloneNode(true);
  notice.querySelector("p").textContent = text;
  return [notice];
}

const unreachable = () => ({ ok: false, nodes: problem(UNREACHABLE) });

let opener = null;

function showDialog(nodes) {
  const dialog = document.querySelector("dialog");
  dialog.replaceChildren(...nodes);
  if (!dialog.open) dialog.showModal();
  all("form", dialog).forEach(reflect);
  (dialog.querySelector("[autofocus]") ?? dialog.querySelector("[data-close]")).focus();
}

async function openDialog(link) {
  opener = link;
  const answer = await ask(link.href).catch(unreachable);
  if (!answer) return;
  if (answer.ok) return showDialog(answer.nodes);
  const failure = document.getElementById("failure").content.cloneNode(true);
  failure.querySelector("h2").textContent = link.dataset.dialog || link.getAttribute("aria-label") || link.textContent;
  failure.querySelector(".problem").append(...answer.nodes);
  if (answer.refused) all("[data-fault]", failure).forEach((part) => part.remove());
  showDialog([failure]);
}

// A refusal appears in the form, which keeps what was typed.
async function send(form) {
  if (form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  const body = new URLSearchParams(new FormData(form));
  all("tr[data-row]:not(.changed) [name]", form).forEach((field) => body.delete(field.name));
  const answer = await ask(form.action, { method: "POST", body, done: form.dataset.done }).catch(unreachable);
  if (!answer) return;
  form.removeAttribute("aria-busy");
  if (answer.ok) return showDialog(answer.nodes);
  const place = form.querySelector(".problem");
  place.replaceChildren(...answer.nodes);
  place.scrollIntoView({ block: "nearest" });
}

function isChanged(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  return field.options ? !field.selectedOptions[0].defaultSelected : field.value !== field.defaultValue;
}

// Shows what a form's state implies: a limit counts only for a guard that blocks.
function reflect(form) {
  for (const guard of all(".guard", form)) {
    const [on, warn, limit] = ["[role=switch]", "[data-warn]", ".percent"].map((part) => guard.querySelector(part));
    warn.disabled = !on.checked;
    if (limit) limit.disabled = !on.checked || warn.checked;
  }
  for (const row of all("tr[data-row]", form)) {
    const limit = row.querySelector(".percent");
    limit.disabled = row.querySelector("[data-column=delete_ratio]").value !== "on";
    row.classList.toggle("changed", all("select, .percent:enabled", row).some(isChanged));
  }
  for (const count of all("[data-changes]", form)) {
    const rows = all("tr.changed", form).length;
    count.textContent = rows ? `${rows} ${rows === 1 ? "load" : "loads"} changed` : "No changes yet";
  }
}

function onInput({ target }) {
  if (target.dataset.fills && target.value) {
    all(`[data-column="${target.dataset.fills}"]`, target.form).forEach((field) => (field.value = target.value));
  }
  if (target.form) reflect(target.form);
}

function onClick(event) {
  const target = event.target.closest("a[data-dialog], [data-close], [data-retry], [data-switch-theme]");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (target.matches("[data-switch-theme]")) switchTheme();
  else if (target.matches("[data-retry]")) openDialog(opener);
  else if (target.matches("[data-dialog]")) openDialog(target);
  else if (target.closest("dialog")) target.closest("dialog").close();
  else history.back();
}

// Each live region as the server sent it, before slow parts were filled in.
const served = new WeakMap();

function adopt(region) {
  served.set(region, region.outerHTML);
  all("[data-include]", region).forEach(async (place) => {
    const answer = await ask(place.dataset.include).catch(unreachable);
    if (answer) place.replaceChildren(...answer.nodes);
    place.classList.toggle("body", !answer?.ok);
  });
}

const isBeingEdited = (region) =>
  all("form", region).some((form) => form.contains(document.activeElement) || all("input", form).some(isChanged));

// Replaces the regions that have changed, and leaves the focus where it was.
function refresh(page) {
  for (const region of all("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (!fresh || fresh.outerHTML === served.get(region) || isBeingEdited(region)) continue;
    const focused = region.contains(document.activeElement) && document.activeElement.getAttribute("href");
    region.replaceWith(fresh);
    adopt(fresh);
    all("form", fresh).forEach(reflect);
    if (focused) focusLink(focused);
  }
}

function focusLink(href) {
  all("main a:not([tabindex])").find((link) => link.getAttribute("href") === href)?.focus({ preventScroll: true });
}

// Each second while something runs; otherwise now and then, so a page left open stays true.
let quietPolls = 0;
async function poll() {
  const due = document.querySelector("[data-icon=running]") || ++quietPolls % 15 === 0;
  if (due && !document.hidden && document.querySelector("[data-live]")) {
    try {
      const response = await fetch(location.href);
      // The session, the grant or the thing itself is gone, and the server's page says which.
      if (response.redirected || [403, 404, 409].includes(response.status)) return location.reload();
      if (!response.ok) throw new Error(response.statusText);
      refresh(parse(await response.text()));
      if (root.dataset.stale) toast("");
      delete root.dataset.stale;
    } catch {
      root.dataset.stale = "true";
      toast("The server is not answering, so this page may be out of date.");
    }
  }
  setTimeout(poll, POLL_MILLIS);
}

addEventListener("click", onClick);
addEventListener("input", onInput);
addEventListener("focusin", ({ target }) => target.matches(".secret") && target.select());
addEventListener("submit", (event) => {
  if (event.target.method !== "post" || !event.target.querySelector(".problem")) return;
  event.preventDefault();
  send(event.target);
});
addEventListener("pageshow", () => {
  all("form").forEach((form) => form.removeAttribute("aria-busy"));
  all("form").forEach(reflect);
});
addEventListener("DOMContentLoaded", () => {
  // The link that opened a dialog may have been replaced while it was open.
  document.querySelector("dialog")?.addEventListener("close", ({ target }) => {
    if (target.querySelector("[data-reload]")) location.reload();
    else if (opener && !opener.isConnected) focusLink(opener.getAttribute("href"));
  });
  all("[data-live]").forEach(adopt);
  if (sessionStorage.done) {
    toast(sessionStorage.done);
    delete sessionStorage.done;
    setTimeout(toast, TOAST_MILLIS, "");
  }
  setTimeout(poll, POLL_MILLIS / 2);
});

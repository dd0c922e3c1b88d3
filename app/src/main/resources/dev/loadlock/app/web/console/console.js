// Pages are rendered by the server. This opens some of them as dialogs, sends forms without
// leaving the page, and keeps running things up to date.
"use strict";

const UNREACHABLE = "The server did not answer. Check that it is running, then try again.";
const POLL_MILLIS = 1000;
const TOAST_MILLIS = 5000;
const ROWS_PER_PAGE = 10;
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
  const headers = { "Console-Part": "true", "Console-Page": location.pathname + location.search };
  const response = await fetch(url, { ...options, headers });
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
  // What was set for all holds even where it looks unchanged, since someone may have changed it meanwhile.
  all("[data-filled]", form).forEach((field) => body.set(`${field.name}.was`, "any"));
  const answer = await ask(form.action, { method: "POST", body, done: form.dataset.done }).catch(unreachable);
  if (!answer) return;
  form.removeAttribute("aria-busy");
  if (answer.ok) return showDialog(answer.nodes);
  const place = form.querySelector(".problem");
  place.replaceChildren(...answer.nodes);
  place.scrollIntoView({ block: "nearest" });
}

function isChanged(field) {
  if (field.dataset.filled) return true;
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  return field.options ? !field.selectedOptions[0].defaultSelected : field.value !== field.defaultValue;
}

// Shows what a form's state implies: a guard that is off has no use for a limit.
function reflect(form) {
  for (const guard of all(".guard", form)) {
    const [on, warn, limit] = ["[role=switch]", "[data-warn]", ".percent"].map((part) => guard.querySelector(part));
    warn.disabled = !on.checked;
    if (limit) limit.disabled = !on.checked;
  }
  for (const row of all("tr[data-row]", form)) {
    const limit = row.querySelector(".percent");
    limit.disabled = row.querySelector("[data-column=delete_ratio]").value === "off";
    row.classList.toggle("changed", all("select, .percent:enabled", row).some(isChanged));
  }
  for (const count of all("[data-changes]", form)) {
    const rows = all("tr.changed", form).length;
    const hidden = all("tr.changed[hidden]", form).length;
    const unseen = hidden ? `, ${hidden} hidden by the filter` : "";
    count.textContent = rows ? `${rows} ${rows === 1 ? "load" : "loads"} changed${unseen}` : "No changes yet";
  }
}

// What each field held before "Set all shown" filled it.
const unfilled = new WeakMap();

// Emptying the control takes it back, in the rows that nobody has edited since.
function fill(control) {
  for (const field of all(`tr:not([hidden]) [data-column="${control.dataset.fills}"]`, control.form)) {
    if (control.value) {
      if (!field.dataset.filled) unfilled.set(field, field.value);
      field.dataset.filled = "true";
      field.value = control.value;
    } else if (field.dataset.filled) {
      delete field.dataset.filled;
      field.value = unfilled.get(field);
    }
  }
}

// The batch edit has every row, so filtering it needs no new page and loses no edit.
function filterBatch(table, query) {
  const rows = all("tr[data-name]", table);
  rows.forEach((row) => (row.hidden = !row.dataset.name.toLowerCase().includes(query.trim().toLowerCase())));
  document.querySelector("[data-no-match]").hidden = rows.some((row) => !row.hidden);
  for (const control of all("[data-fills]", table)) {
    const filled = all(`tr:not([hidden]) [data-column="${control.dataset.fills}"]`, table);
    const isShared = filled.length && filled.every((field) => field.dataset.filled && field.value === filled[0].value);
    control.value = isShared ? filled[0].value : "";
  }
  reflect(table.closest("form"));
}

function onInput({ target }) {
  const batch = document.querySelector("table.batch");
  if (batch && target.closest(".search")) return filterBatch(batch, target.value);
  if (target.dataset.fills) fill(target);
  delete target.dataset.filled;
  if (target.form) reflect(target.form);
}

// Shows one page of the sample that follows a pager.
function turn(pager, by) {
  const rows = all("tbody tr", pager.nextElementSibling);
  const start = Number(pager.dataset.start ?? 0) + by * ROWS_PER_PAGE;
  if (start < 0 || start >= rows.length) return;
  const end = Math.min(start + ROWS_PER_PAGE, rows.length);
  pager.dataset.start = start;
  rows.forEach((row, at) => (row.hidden = at < start || at >= end));
  const status = pager.querySelector("[role=status]");
  status.textContent = `${start + 1}–${end}`;
  status.parentElement.hidden = rows.length <= ROWS_PER_PAGE;
  const [previous, next] = all("[data-turn]", pager);
  previous.ariaDisabled = start === 0;
  next.ariaDisabled = end === rows.length;
}

function onClick(event) {
  const target = event.target.closest("a[data-dialog], [data-close], [data-retry], [data-switch-theme], [data-turn]");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (target.matches("[data-switch-theme]")) switchTheme();
  else if (target.matches("[data-turn]")) turn(target.closest("[data-pager]"), Number(target.dataset.turn));
  else if (target.matches("[data-retry]")) openDialog(opener);
  else if (target.matches("[data-dialog]")) openDialog(target);
  else if (target.closest("dialog")) target.closest("dialog").close();
  else history.back();
}

// Each live region as the server sent it, before slow parts were filled in.
const served = new WeakMap();
const versionOf = (region) => region.dataset.version ?? region.outerHTML;
const showFirstPages = (within) => all("[data-pager]", within).forEach((pager) => turn(pager, 0));

function adopt(region) {
  served.set(region, versionOf(region));
  showFirstPages(region);
  all("[data-include]", region).forEach(async (place) => {
    const answer = await ask(place.dataset.include).catch(unreachable);
    if (answer) place.replaceChildren(...answer.nodes);
    place.classList.toggle("body", !answer?.ok);
    showFirstPages(place);
  });
}

const isBeingEdited = (region) =>
  all("form", region).some((form) => form.contains(document.activeElement) || all("input", form).some(isChanged));

// Replaces the regions that have changed, and leaves the focus where it was.
function refresh(page) {
  for (const region of all("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (!fresh || versionOf(fresh) === served.get(region) || isBeingEdited(region)) continue;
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
  const due = document.querySelector("[data-icon=running]") || ++quietPolls % 5 === 0;
  if (due && !document.hidden && document.querySelector("[data-live]")) {
    try {
      const response = await fetch(document.querySelector("[data-poll]")?.dataset.poll ?? location.href);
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

// A tab that comes back into view catches up at once.
addEventListener("visibilitychange", () => (quietPolls = -1));
addEventListener("click", onClick);
addEventListener("input", onInput);
addEventListener("focusin", ({ target }) => target.matches(".secret") && target.select());
addEventListener("submit", (event) => {
  if (event.target.matches(".search") && document.querySelector("table.batch")) return event.preventDefault();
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

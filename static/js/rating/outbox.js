// Keeps each edit in this browser until the server has answered for it. Loaded on every page a rater
// sees, so that unsent ratings are saved as soon as the same person is signed in and online again.
//
// Each edit has a storage key of its own, so that tabs never overwrite each other's. Any tab may send any
// edit: the server applies an id once.

import { call } from "../api.js";

const PREFIX = `tunekin.edit.${document.body.dataset.person}.`;
const BATCH = 100;
const RETRY_MS = 3000;

// Fires "answered" (detail: url and the server's state) and "change".
export const outbox = new EventTarget();
// Why sending failed last time: an ApiError, or undefined.
export let trouble;
let sending;
let retry;

function stored() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  const edits = keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean);
  return edits.sort((a, b) => a.order - b.order);
}

const keep = (edit) => localStorage.setItem(PREFIX + edit.id, JSON.stringify(edit));
const changed = () => outbox.dispatchEvent(new Event("change"));

export const unsent = () => stored().filter((edit) => !edit.outcome);
// Edits that the server turned down stay until the rater has seen why.
export const turnedDown = () => stored().filter((edit) => edit.outcome);

export function discard(edit) {
  localStorage.removeItem(PREFIX + edit.id);
  changed();
}

// An edit has the `url` it goes to, a `label` for messages, and `name`, `value` and `previous`.
export function add(...edits) {
  let order = stored().at(-1)?.order ?? 0;
  for (const edit of edits) {
    // crypto.randomUUID needs HTTPS, which a site on a local network may lack.
    const digits = [...crypto.getRandomValues(new Uint8Array(16))].map((n) => n.toString(16).padStart(2, "0"));
    const id = digits.join("").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
    keep({ ...edit, id, order: ++order, outcome: undefined });
  }
  changed();
  flush();
}

// Resolves when everything is sent, or sending has failed.
export function flush() {
  clearTimeout(retry);
  sending ??= sendAll().finally(() => {
    sending = undefined;
    if (unsent().length) retry = setTimeout(flush, trouble ? RETRY_MS : 0);
  });
  return sending;
}

async function sendAll() {
  const failed = new Map();
  const waiting = () => unsent().filter((edit) => !failed.has(edit.url));
  for (let edits = waiting(); edits.length; edits = waiting()) {
    const { url } = edits[0];
    await send(url, edits.filter((edit) => edit.url === url).slice(0, BATCH)).catch((e) => failed.set(url, e));
  }
  [trouble] = failed.values();
  changed();
}

async function send(url, edits) {
  const body = { edits: edits.map(({ id, name, value, previous }) => ({ id, name, value, previous })) };
  const state = await call(url, { method: "POST", body });
  state.outcomes.forEach((outcome, index) => {
    const edit = edits[index];
    if (outcome.status === "saved") localStorage.removeItem(PREFIX + edit.id);
    else keep({ ...edit, outcome, previous: state.answers[edit.name] ?? "" });
  });
  outbox.dispatchEvent(new CustomEvent("answered", { detail: { url, state } }));
}

addEventListener("online", flush);
addEventListener("storage", ({ key, oldValue, newValue }) => {
  if (!key?.startsWith(PREFIX)) return;
  if (oldValue) outbox.dispatchEvent(new CustomEvent("settled-elsewhere", { detail: JSON.parse(newValue ?? oldValue) }));
  changed();
});
flush();

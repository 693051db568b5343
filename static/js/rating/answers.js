// The answers on this page: what the server holds, with the edits that are still on their way on top.

import { call } from "../api.js";
import * as edits from "./outbox.js";

export const worksheet = document.getElementById("worksheet");
export const editable = "editable" in worksheet.dataset;
export const state = JSON.parse(document.getElementById("state").textContent);
export const changes = new EventTarget();

const url = worksheet.dataset.answers;
let unsent = new Map();
let answered = 0;

export const get = (name) => unsent.get(name) ?? state.answers[name] ?? "";
export const named = (prefix) =>
  Object.entries({ ...state.answers, ...Object.fromEntries(unsent) }).filter(([name, value]) => name.startsWith(prefix) && value);
export const isUnsent = (name) => unsent.has(name);
export const allSent = () => unsent.size === 0;

// Each answer is { name, value, label }, and `previous` if what the rater saw is not what is shown now.
export function set(...answers) {
  const differing = answers.filter(({ name, value }) => get(name) !== value);
  if (!editable || !differing.length) return;
  edits.add(
    ...differing.map(({ name, value, label, previous = get(name) }) => {
      return { url, name, value, previous, label: `${label} in ${worksheet.dataset.title}` };
    }),
  );
}

function update() {
  unsent = new Map(edits.unsent().filter((edit) => edit.url === url).map((edit) => [edit.name, edit.value]));
  changes.dispatchEvent(new Event("change"));
}

async function reload() {
  const before = ++answered;
  const fresh = await call(url).catch(() => ({}));
  if (answered === before) Object.assign(state, fresh);
  update();
}

edits.outbox.addEventListener("change", update);
edits.outbox.addEventListener("answered", ({ detail }) => {
  if (detail.url !== url) return;
  answered++;
  Object.assign(state, detail.state);
  update();
});
edits.outbox.addEventListener("settled-elsewhere", ({ detail }) => detail.url === url && reload());
addEventListener("pageshow", ({ persisted }) => persisted && reload());
update();

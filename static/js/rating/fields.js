// The answers that are typed or chosen: pairings, forms, modes and the comment.

import * as answers from "./answers.js";

const PAUSE_MS = 700;
const fields = [...answers.worksheet.querySelectorAll("[data-answer]")];
// For each field that is being typed in: its timer, and the answer that stood there when the typing began.
const typing = new Map();

export const isTyping = () => typing.size > 0;

function save(field) {
  const { timer, previous } = typing.get(field) ?? {};
  clearTimeout(timer);
  if (!field.validity.valid) return;
  typing.delete(field);
  const name = field.dataset.answer;
  answers.set({ name, previous, value: field.value, label: name.replace("_", " ").replace(":", " of line ") });
  answers.changes.dispatchEvent(new Event("change"));
}

// Saves what is typed. Returns a field whose text cannot be saved, if there is one.
export function saveTyped() {
  [...typing.keys()].forEach(save);
  return [...typing.keys()][0];
}

export function show() {
  for (const field of fields) {
    const value = answers.get(field.dataset.answer);
    if (!typing.has(field) && field.value !== value) field.value = value;
  }
}

for (const field of fields) {
  field.disabled = !answers.editable;
  field.addEventListener("input", () => {
    if (field.matches("select")) return save(field);
    if (field.pattern && /[\s’‘′´`″"”]/.test(field.value)) {
      field.value = field.value.replace(/\s/g, "").replace(/[’‘′´`]/g, "'").replace(/[″"”]/g, "''");
    }
    field.setCustomValidity(field.validity.patternMismatch ? field.title : "");
    const { timer, previous = answers.get(field.dataset.answer) } = typing.get(field) ?? {};
    clearTimeout(timer);
    typing.set(field, { previous, timer: setTimeout(save, PAUSE_MS, field) });
    answers.changes.dispatchEvent(new Event("change"));
  });
  field.addEventListener("blur", () => typing.has(field) && save(field));
}
addEventListener("pagehide", saveTyped);

// Selecting melodies, and naming the norm that they go to.

import { call } from "./api.js";

const form = document.querySelector("#selection");
const boxes = [...document.querySelectorAll('input[form="selection"]')];
const all = form?.querySelector("[data-select-all]");
let anchor;

function showSelection() {
  const count = boxes.filter((box) => box.checked).length;
  all.checked = count === boxes.length;
  all.indeterminate = count > 0 && !all.checked;
  form.querySelector("[data-selected]").textContent = count ? `${count} selected` : "Select all on this page";
  for (const button of form.querySelectorAll("button")) button.disabled = !count;
}

if (form) {
  for (const [index, box] of boxes.entries()) {
    box.addEventListener("click", ({ shiftKey }) => {
      const from = shiftKey ? (anchor ?? index) : index;
      for (const each of boxes.slice(Math.min(from, index), Math.max(from, index) + 1)) each.checked = box.checked;
      anchor = index;
      showSelection();
    });
  }
  all.addEventListener("change", () => {
    for (const box of boxes) box.checked = all.checked;
    showSelection();
  });
  form.addEventListener("click", ({ target }) => {
    if (target.name === "action") form.elements.name.required = target.value !== "unclassify";
  });
  // A refusal, say of a mistyped name, does not cost the selection.
  const refused = document.querySelector(".notice.error") && JSON.parse(sessionStorage.getItem("tunekin.selection"));
  sessionStorage.removeItem("tunekin.selection");
  if (refused) for (const box of boxes) box.checked = refused.includes(box.value);
  form.addEventListener("submit", () => {
    sessionStorage.setItem("tunekin.selection", JSON.stringify(new FormData(form).getAll("melody")));
  });
  addEventListener("pageshow", showSelection);
}

for (const input of document.querySelectorAll('input[list="norm-names"]')) {
  const suggest = async () => {
    const typed = input.value;
    const address = `${input.list.dataset.source}?${new URLSearchParams({ q: typed })}`;
    const { names } = await call(address).catch(() => ({ names: [] }));
    if (typed === input.value) input.list.replaceChildren(...names.map((name) => new Option(name, name)));
  };
  input.addEventListener("focus", suggest);
  input.addEventListener("input", suggest);
}

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

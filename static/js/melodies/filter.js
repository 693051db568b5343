// Builds the filter for melodies. Its parts are hidden controls of the form that it stands in.
// A form that is asked with GET is sent at each change. One that is posted shows how many melodies pass.

import { call } from "../groundwork/api.js";

const root = document.querySelector(".filter");
const form = root.closest("form");
const [of, sign, value, last, range, add] = ["of", "sign", "value", "last", "range", "add"].map((name) => root.querySelector(`[data-${name}]`));
const [words, panel, parts, suggested, error] = ['[type="search"]', "details", ".filter-parts", ".suggested", ".errorlist"].map((part) => root.querySelector(part));
const counter = form.querySelector("[data-passing]");
const kept = form.elements["kept-filter"];

const KNOWN = { unknown: "is unknown", known: "is known" };
const ORDERED = { range: "is from", "=": "is", "!=": "is not", ...KNOWN };
const SIGNS = {
  text: { "=": "is", "~": "has the words", "!=": "is not", ...KNOWN },
  date: ORDERED,
  number: ORDERED,
  norm: { "=": "is", unknown: "is none", known: "is any" },
  collection: { "=": "is" },
};
const EXAMPLES = { date: ["1920", "12.3.1935"], number: ["lowest", "highest"] };
const type = () => of.selectedOptions[0].dataset.type;
const isNamed = () => type() === "norm" || type() === "collection";
const current = () => [...parts.querySelectorAll("input")].map((input) => [input.name, input.value]);

// Resolves to whether the server has accepted the filter.
async function show(wanted) {
  const query = new URLSearchParams([...wanted, ...(counter ? [["q", words.value], ["count", "yes"]] : [])]);
  const answer = await call(`${root.dataset.check}?${query}`).catch(({ message }) => ({ error: message }));
  error.textContent = answer.error ?? "";
  if (answer.error) return !(panel.open = true);
  parts.innerHTML = answer.parts;
  if (counter && query.get("q") === words.value) {
    const passing = answer.count === 1 ? "1 melody passes" : `${answer.count.toLocaleString("en")} melodies pass`;
    query.delete("count");
    counter.textContent = passing;
    counter.hidden = !wanted.length && !words.value.trim();
    counter.search = query;
  }
  return true;
}

async function change(wanted) {
  if (!(await show(wanted))) return;
  panel.open = false;
  panel.firstElementChild.focus();
  value.value = last.value = "";
  if (!kept) return form.requestSubmit();
  kept.value = new URLSearchParams(current());
  words.dispatchEvent(new Event("change", { bubbles: true })); // for forms.js to keep it
}

function addPart(chosen) {
  const isKnowing = sign.value in KNOWN;
  if (isNamed()) {
    const others = current().filter(([name]) => type() === "collection" || !["norm", "unclassified"].includes(name));
    return change([...others, isKnowing ? ["unclassified", sign.value === "unknown"] : [type(), chosen]]);
  }
  const conditions = { unknown: "=", known: "!=", range: `=${value.value.trim()}..${last.value.trim()}` };
  const picked = `${sign.value === "!=" ? "!=" : "="}${chosen}`;
  const condition = chosen === undefined ? (conditions[sign.value] ?? sign.value + value.value) : picked;
  return change([...current(), ["where", of.value + condition]]);
}

async function addTyped() {
  if (sign.value in KNOWN) return addPart();
  if (!value.value.trim() && !(sign.value === "range" && last.value.trim())) {
    error.textContent = "Type a value, or choose one below.";
    return value.focus();
  }
  if (!isNamed()) return addPart();
  const values = await suggest();
  const exact = values.find(([, text]) => text.toLowerCase() === value.value.trim().toLowerCase());
  if (exact || values.length === 1) return addPart((exact ?? values[0])[0]);
  error.textContent = values.length ? "Choose one below." : `No ${type()} has that name.`;
}

async function suggest() {
  const address = () => `${root.dataset.values}?${new URLSearchParams({ of: of.value, q: sign.value === "range" ? "" : value.value })}`;
  const asked = address();
  const { values } = await call(asked).catch(() => ({ values: [] }));
  if (asked === address()) suggested.replaceChildren(...values.map(suggestion));
  return values;
}

function suggestion([chosen, text, count]) {
  const span = (textContent, className) => Object.assign(document.createElement("span"), { textContent, className });
  const button = Object.assign(document.createElement("button"), { type: "button", onclick: () => addPart(chosen) });
  button.append(span(text, ""), " ", span(count.toLocaleString("en"), "muted"));
  return button;
}

function showSign() {
  value.hidden = suggested.hidden = sign.value in KNOWN;
  range.hidden = sign.value !== "range";
  [value.placeholder, last.placeholder] = range.hidden ? ["", ""] : EXAMPLES[type()];
  error.textContent = "";
}

function showField() {
  sign.replaceChildren(...Object.entries(SIGNS[type()]).map(([name, label]) => new Option(label, name)));
  value.value = last.value = "";
  suggested.replaceChildren();
  showSign();
}

showField();
of.addEventListener("change", () => (showField(), suggest()));
sign.addEventListener("change", showSign);
value.addEventListener("input", () => range.hidden && suggest());
add.addEventListener("click", addTyped);
panel.addEventListener("toggle", () => {
  if (!panel.open) return;
  of.focus();
  suggest();
});
parts.addEventListener("click", ({ target }) => {
  const index = [...parts.querySelectorAll("button")].indexOf(target);
  if (index >= 0) change(current().filter((_, place) => place !== index));
});
root.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const stops = [value, ...suggested.children];
  if (key === "Enter" && target.matches(".dropdown :is(input, select)")) addTyped();
  else if (key === "Enter" && target === words && kept) show(current());
  else if (["ArrowDown", "ArrowUp"].includes(key) && stops.includes(target)) stops[stops.indexOf(target) + (key === "ArrowUp" ? -1 : 1)]?.focus();
  else return;
  event.preventDefault();
});

if (kept) {
  const keptParts = () => [...new URLSearchParams(kept.value)];
  kept.addEventListener("change", () => show(keptParts()));
  words.addEventListener("input", () => show(keptParts()));
}

for (const dropdown of document.querySelectorAll(".dropdown")) {
  document.addEventListener("pointerdown", ({ target }) => dropdown.contains(target) || (dropdown.open = false));
  dropdown.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    dropdown.open = false;
    dropdown.firstElementChild.focus();
  });
}

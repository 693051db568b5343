// What stands beside the map: the melody that is pointed at, the selection, and the legend.

import { loadPart } from "../groundwork/api.js";
import { play, stop } from "../melodies/player.js";

const MOST_IN_THE_LEGEND = 10;
const MOST_ORIGINS = 4;
const MOST_SORTED = 5000;

const root = document.querySelector("#map");
const find = (selector) => root.querySelector(selector);
const mostListed = Number(root.dataset.mostListed);
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const button = (properties, ...children) => make("button", { type: "button", ...properties }, ...children);
export const counted = (count) => (count === 1 ? "1 melody" : `${count.toLocaleString("en")} melodies`);

const cards = new Map();

// Resolves to a list item for each of these melodies, or to one that says what went wrong.
async function itemsFor(ids) {
  const query = new URLSearchParams(ids.filter((id) => !cards.has(id)).map((id) => ["melody", id]));
  if (query.size) {
    query.set("colour", new URLSearchParams(location.search).get("colour") ?? "");
    try {
      const list = make("ul", { innerHTML: await loadPart(`${root.dataset.melodies}?${query}`) });
      for (const item of list.children) cards.set(item.dataset.melody, item);
    } catch ({ message }) {
      return [make("li", { className: "errorlist" }, message)];
    }
  }
  return ids.map((id) => cards.get(id)?.cloneNode(true) ?? make("li", { className: "muted" }, `${id} is no longer in the collection.`));
}

let wanted;

export async function showMelody(id, { hear }) {
  wanted = id;
  const list = find(".pointed ul");
  if (list.firstElementChild.dataset.melody !== id) {
    const items = await itemsFor([id]);
    if (wanted !== id) return;
    if (list.querySelector(".playing")) stop();
    list.replaceChildren(...items);
  }
  const staff = list.querySelector(".staff");
  if (hear && staff) play([staff], { button: staff.querySelector("button") });
}

let listed = mostListed;
let latest;

export async function showSelection(points, selected, remove) {
  const rows = (latest = [...selected]);
  const form = find("form");
  find(".selected").hidden = !rows.length;
  find(".selected [role=status]").textContent = `${counted(rows.length)} selected`;
  find(".origins").replaceChildren(...origins(points, rows, form).flatMap((part, n) => (n ? [", ", part] : [part])));
  if (form) {
    const tooMany = rows.length > MOST_SORTED;
    form.elements.elsewhere.value = JSON.stringify(tooMany ? [] : rows.map((row) => points.ids[row]));
    form.querySelector(".errorlist").textContent = tooMany ? `At most ${counted(MOST_SORTED)} can be sorted at once. Select fewer.` : "";
    for (const action of form.elements.action) action.disabled = tooMany;
  }
  if (!rows.length) listed = mostListed;
  const items = [];
  for (let first = 0; first < Math.min(listed, rows.length); first += mostListed) {
    items.push(...(await itemsFor(rows.slice(first, first + mostListed).map((row) => points.ids[row]))));
    if (latest !== rows) return;
  }
  const list = find(".selected ul");
  const focused = [...list.children].findIndex((item) => item.contains(document.activeElement));
  for (const item of items.filter(({ dataset }) => dataset.melody)) {
    const id = item.dataset.melody;
    item.prepend(button({ ariaLabel: `Take ${id} out of the selection`, onclick: () => remove(points.ids.indexOf(id)) }, "×"));
  }
  list.replaceChildren(...items);
  if (focused >= 0) (items[focused] ?? items.at(-1))?.querySelector("button")?.focus();
  find("[data-more]").hidden = rows.length <= listed;
  find("[data-more]").onclick = () => ((listed += mostListed), showSelection(points, selected, remove));
}

// Where the selected melodies are now. A norm's name goes into the form when it is pressed.
function origins({ norms, normNames }, rows, form) {
  const counts = new Map();
  for (const row of rows) counts.set(norms[row], (counts.get(norms[row]) ?? 0) + 1);
  const parts = counts.has(-1) ? [`${counts.get(-1).toLocaleString("en")} unclassified`] : [];
  counts.delete(-1);
  const largest = [...counts].sort((a, b) => b[1] - a[1]);
  for (const [norm, count] of largest.slice(0, MOST_ORIGINS)) {
    const name = normNames[norm];
    const onclick = () => Object.assign(form.elements.name, { value: name }).focus();
    parts.push(make("span", {}, `${count.toLocaleString("en")} in `, form ? button({ className: "link", title: "Use this name", onclick }, name) : name));
  }
  const rest = largest.slice(MOST_ORIGINS).reduce((sum, [, count]) => sum + count, 0);
  return rest ? [...parts, `${rest.toLocaleString("en")} in other norms`] : parts;
}

// `counts` ends with that of the melodies in no group, which `choose` is given as -1.
export function showLegend({ names, colours, ring, unknown }, groups, counts, choose) {
  const list = find(".legend ul");
  const focused = list.contains(document.activeElement) && document.activeElement.value;
  const shown = [...groups.slice(0, MOST_IN_THE_LEGEND), ...(counts.at(-1) ? [-1] : [])];
  const entry = (group) => {
    const dot = make("i", { className: group < 0 ? "ring" : "" });
    dot.style.color = colours[group] ?? ring;
    const name = names[group] ?? unknown;
    const parts = [dot, make("span", { className: "name" }, name), " ", make("span", { className: "muted" }, counts.at(group).toLocaleString("en"))];
    return make("li", {}, button({ value: group, title: `Select: ${name}`, onclick: () => choose(group) }, ...parts));
  };
  list.replaceChildren(...shown.map(entry));
  if (focused) list.querySelector(`[value="${focused}"]`)?.focus();
  const more = groups.length - MOST_IN_THE_LEGEND;
  find(".legend .note").textContent = more > 0 ? `And ${more.toLocaleString("en")} more. Colours repeat, so zoom in to read the names.` : "";
}

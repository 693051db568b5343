// Marks the notes from `data-first` to `data-last`, and lets a button `data-excerpt` play just those.

import { excerpt, highlight, playExcerpts } from "./selection.js";

for (const figure of document.querySelectorAll("[data-first]")) {
  const staves = [...figure.querySelectorAll(".staff")];
  const run = { first: Number(figure.dataset.first), last: Number(figure.dataset.last) };
  const button = figure.querySelector("[data-excerpt]");
  const mark = () => highlight(staves.filter((staff) => !staff.dataset.awaited), [run], "motif");
  mark();
  figure.addEventListener("drawn", mark);
  button.addEventListener("click", () => playExcerpts([excerpt(staves, run)], button));
}

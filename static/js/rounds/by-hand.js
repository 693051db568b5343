// Suggests melodies for a pair, and asks for the values that pass where it is a catch trial.

import { loadPart } from "../groundwork/api.js";

const form = document.getElementById("by-hand");
const { reference, variant, use } = form.elements;

for (const input of [reference, variant]) {
  input.addEventListener("input", async () => {
    const q = input.value;
    const html = await loadPart(`${form.dataset.url}?${new URLSearchParams({ q })}`).catch(() => "");
    if (input.value !== q) return;
    const found = new DOMParser().parseFromString(html, "text/html");
    // A browser offers only the options that contain what was typed, which a match in the words does not.
    const option = (box) => {
      const words = box.parentNode.textContent.trim();
      return new Option(words.toLowerCase().includes(q.toLowerCase()) ? words : `${words} (${q})`, box.value);
    };
    input.list.replaceChildren(...[...found.querySelectorAll("input")].map(option));
  });
}

const showPassing = () => (form.querySelector(".passing").disabled = use.value !== "catch");
use.addEventListener("change", showPassing);
showPassing();

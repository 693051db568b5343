// The fragment search: shows what is typed or played in notation, and marks and plays the hits.

import { loadPartWithStaves } from "../melodies/awaited.js";
import "../melodies/excerpts.js";
import { makePiano } from "./piano.js";

const form = document.getElementById("fragment");
const echo = document.getElementById("echo");
const { q: notes, notation, played } = form.elements;
let timer;

function showSoon() {
  const asked = () => `${form.dataset.echo}?${new URLSearchParams(new FormData(form))}`;
  clearTimeout(timer);
  timer = setTimeout(async () => {
    const address = asked();
    const html = await loadPartWithStaves(address).catch(() => "");
    if (address === asked()) echo.innerHTML = html;
  }, 120);
}

function write(text) {
  notes.value = text;
  if (!text) notation.value = played.value = "";
  showSoon();
}

// With its accidental, since a key signature may hold.
function asAbc(name) {
  const [, letter, sign, octave] = name.match(/(.)([#b]?)(\d)/);
  const pitch = octave > 4 ? letter.toLowerCase() + "'".repeat(octave - 5) : letter + ",".repeat(4 - octave);
  return { "#": "^", b: "_", "": "=" }[sign] + pitch;
}

const takeBack = () => write(notes.value.trimEnd().replace(/\s*\S+$/, ""));

if (notes) {
  const piano = document.getElementById("piano");
  makePiano(piano, (name) => {
    const typed = notes.value.trimEnd();
    const abc = notation.value ? notation.value === "abc" : typed && !played.value && echo.querySelector('[data-notation="ABC"]');
    // Only until something is typed: "C4 C6" from the piano is two names, but typed it may be ABC.
    played.value = abc ? "" : "yes";
    write(`${typed} ${abc ? asAbc(name) : name}`.trimStart());
  });
  notes.addEventListener("input", () => (played.value = ""));
  piano.addEventListener("keydown", ({ key }) => key === "Backspace" && takeBack());
  document.getElementById("take-back").addEventListener("click", takeBack);
  document.getElementById("clear").addEventListener("click", () => write(""));
  form.addEventListener("input", showSoon);
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || ![notes, piano].includes(event.target)) return;
    event.preventDefault();
    form.requestSubmit();
  });
}

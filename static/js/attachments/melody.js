// The recordings on a melody's page: one sound at a time, each line on its own, and the sung line shown in the score.

import { stop as stopNotes } from "../melodies/player.js";
import { lineAt, playStretches } from "./stretches.js";
import "./viewer.js";

const recordings = [...document.querySelectorAll(".attachment audio")];
const staves = [...document.querySelectorAll(".melody-page .score .staff")];
let line; // the one that a button plays: { button, stop }

function endLine() {
  line?.stop();
  line?.button.classList.remove("playing");
  line = undefined;
}

for (const audio of recordings) {
  const box = audio.closest(".listening");
  const times = box.dataset.times.split(" ").map(Number);
  const follow = () => {
    const sung = audio.paused ? -1 : lineAt(times, audio.currentTime);
    staves.forEach((staff, index) => staff.classList.toggle("heard", index === sung));
  };
  for (const type of ["timeupdate", "pause"]) audio.addEventListener(type, follow);
  audio.addEventListener("play", () => {
    stopNotes();
    for (const other of recordings) if (other !== audio) other.pause();
  });
  box.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    const again = line?.button === button;
    endLine();
    if (again) return;
    const [from, to] = times.slice(Number(button.value));
    button.classList.add("playing");
    line = { button, stop: playStretches([{ audio, from, to }], { ended: endLine }) };
  });
}

document.addEventListener("playback", ({ detail }) => detail.staves.length && recordings.forEach((audio) => audio.pause()));

// In a round with recordings, the play buttons and keys play those, until the rater asks for the synthesised sound.

import { playStretches } from "../attachments/stretches.js";
import { playInstead, stop } from "../melodies/player.js";
import { state, worksheet } from "./answers.js";
import { say } from "./message.js";

const PAUSE = 0.8; // seconds between two melodies
const chooser = worksheet.querySelector('[data-command="recordings"]'); // null unless there is a choice
// By what the page calls each melody: the audio, and the times of its lines or, on the plain page, of its two ends.
const recordings = Object.entries(state.recordings).map(([called, { url, times }]) => {
  const audio = Object.assign(new Audio(url), { preload: "auto" });
  worksheet.append(audio);
  return { called, times, audio };
});
let isOn = !chooser || sessionStorage.getItem("tunekin.recordings") !== "false";

function stretchesOf(staves) {
  const found = staves.map((staff) => recordings.find(({ called }) => staff.closest?.(`.${called}`)));
  if (!found.every(Boolean)) return undefined;
  if (state.sides[0] === "first") return [{ audio: found[0].audio, from: found[0].times[0], to: found[0].times[1] }];
  return staves.map((staff, place) => {
    const [from, to] = found[place].times.slice(staff.dataset.line - 1);
    return { audio: found[place].audio, from, to, staff };
  });
}

function failed() {
  stop();
  say("The recording cannot be played. Check your connection, and try again.");
}

export function toggle() {
  if (!chooser) return;
  isOn = !isOn;
  sessionStorage.setItem("tunekin.recordings", isOn);
  chooser.ariaPressed = isOn;
}

if (chooser) chooser.ariaPressed = isOn;
playInstead((staves, started) => {
  const stretches = isOn && recordings.length && stretchesOf(staves);
  return stretches && playStretches(stretches, { pause: PAUSE, started, ended: stop, failed });
});

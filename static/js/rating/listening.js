// The plain page's two play buttons, under the round's rules: a limit on plays, and listening before rating.

import { isPlaying, play, stop } from "../melodies/player.js";
import * as answers from "./answers.js";
import { playsOf } from "./effort.js";

const { worksheet, state } = answers;
// A second tap within this time is a double tap, and must not stop a play that has been counted.
const SLIP_MS = 600;
let playing; // { side, since }

const buttonOf = (side) => worksheet.querySelector(`[data-command="play-${side}"]`);
const playsLeft = (side) => (state.most_plays === null ? Infinity : Math.max(0, state.most_plays - playsOf(side)));
// Where there is only sound, the first hearing of each melody runs to its end.
const isFirstHearing = () => state.must_listen && playing !== undefined && playsOf(playing.side) === 1 && !state.locked;
export const hasListened = () => !state.must_listen || (state.sides.every(playsOf) && !isFirstHearing());

export function stopPlaying() {
  if (!isFirstHearing() && !(playing && performance.now() - playing.since < SLIP_MS)) stop();
}

export function toggle(side) {
  if (!state.sound || isFirstHearing()) return;
  if (playing?.side === side) return stopPlaying();
  if (playsLeft(side)) play([...worksheet.querySelectorAll(`.${side} .staff`)], { button: buttonOf(side), whole: true });
}

let nextSide = 0;
// Plays the two melodies by turns, or stops whatever is playing.
export function playNext() {
  if (isPlaying()) return stopPlaying();
  const order = [state.sides[nextSide], state.sides[1 - nextSide]];
  toggle(order.find(playsLeft) ?? order[0]);
}

export function show() {
  for (const side of state.sound ? state.sides : []) {
    const left = playsLeft(side);
    const isOn = playing?.side === side;
    buttonOf(side).ariaDisabled = isFirstHearing() || (!left && !isOn);
    buttonOf(side).querySelector("span").textContent = isOn ? (isFirstHearing() ? "Playing" : "Stop") : "Play";
    const count = `${left || "No"} play${left === 1 ? "" : "s"} left`;
    worksheet.querySelector(`.${side} .plays`).textContent = left === Infinity ? "" : count;
  }
  const hint = document.getElementById("listen-first");
  if (hint) hint.classList.toggle("done", hasListened());
}

document.addEventListener("playback", ({ detail: { staves } }) => {
  const side = state.sides.find((called) => staves[0]?.closest?.(`.${called}`));
  playing = side && { side, since: performance.now() };
  if (side) nextSide = 1 - state.sides.indexOf(side);
  answers.changes.dispatchEvent(new Event("change"));
});

// Plays staves and marks the sounding note. A `button.play` plays the staff or score it stands in.
// The document gets the event "playback" with the `staves` that start to play, and with none when they stop.

import "./awaited.js";
import { edgesOf } from "./edges.js";
import { notesInOrder } from "./order.js";
import { SOON, silence, sound, wake } from "./tone.js";

export { sound };

const fixedTempo = Number(document.querySelector("[data-fixed-tempo]")?.dataset.fixedTempo);
// Seconds of sound handed to the audio clock in advance. More outlasts a busy page; less follows the slider sooner.
const LOOKAHEAD = fixedTempo ? 1.5 : 0.3;
let tempo = fixedTempo || Number(localStorage.getItem("tunekin.tempo")) || 110;
let current;
let otherSound;

// `source(staves, started)` may play the staves in another way, and then returns a function that ends that.
export function playInstead(source) {
  otherSound = source;
}

const announce = (staves) => document.dispatchEvent(new CustomEvent("playback", { detail: { staves } }));

export const isPlaying = () => current !== undefined;

export function stop() {
  if (!current) return;
  current.end();
  current.button?.classList.remove("playing");
  for (const note of document.querySelectorAll(".sounding")) note.classList.remove("sounding");
  current = undefined;
  announce([]);
}

// Scrolls a line that is too long for its column to a note.
export function follow(head) {
  const staff = head.closest(".staff");
  const [note, frame] = [edgesOf(head), staff.getBoundingClientRect()];
  if (note.left < frame.left || note.right > frame.right) staff.scrollLeft += note.left - frame.left - 120;
}

// Plays the staves one after the other, `pause` quarter notes apart. Asking for what is playing stops it.
// With `whole`, they are whole melodies, and are played with their repeats and jumps.
// A staff may be transposed meanwhile, so each note's pitch and heads are looked up when they are needed.
export function play(staves, { button, pause = 0, whole = false } = {}) {
  const again = current?.staves.length === staves.length && staves.every((s, i) => s === current.staves[i]);
  stop();
  if (again || !staves.length || !staves.every((staff) => staff.dataset.sound)) return;
  button?.classList.add("playing");
  const end = otherSound?.(staves, () => announce(staves));
  current = { staves, button, end };
  if (end) return;
  const audio = wake();
  const queue = notesInOrder(staves, { pause, whole });
  const output = new GainNode(audio);
  output.connect(audio.destination);
  let scheduled = [];
  let clock = audio.currentTime + 0.08;
  let beat = queue[0].onset;
  const advance = () => {
    const now = audio.currentTime;
    while (queue.length) {
      const start = clock + ((queue[0].onset - beat) * 60) / tempo;
      if (start > now + LOOKAHEAD) break;
      const note = queue.shift();
      const seconds = (note.duration * 60) / tempo;
      [clock, beat] = [Math.max(start, audio.currentTime + SOON), note.onset];
      const [, , , midi] = JSON.parse(note.staff.dataset.sound).notes[note.place];
      sound(midi, seconds, clock, output);
      scheduled.push({ ...note, start: clock, end: clock + seconds });
    }
    // A repeat can bring back a note that has just ended, so those that sound are marked last.
    const sounds = ({ start, end }) => start <= now && now < end;
    for (const note of [...scheduled.filter(({ end }) => end <= now), ...scheduled.filter(sounds)]) {
      const { staff, index } = note;
      const heads = staff.querySelectorAll(`[data-note="${index}"]`);
      const sounding = sounds(note);
      if (sounding && heads[0]?.matches(":not(.sounding)")) follow(heads[0]);
      for (const head of heads) head.classList.toggle("sounding", sounding);
    }
    scheduled = scheduled.filter(({ end }) => now < end);
    if (!queue.length && !scheduled.length) stop();
  };
  const timer = setInterval(advance, 20);
  current.end = () => {
    clearInterval(timer);
    silence(output);
  };
  announce(staves);
  advance();
}

export function changeTempo(by) {
  if (fixedTempo) return;
  tempo = Math.min(240, Math.max(40, tempo + by));
  localStorage.setItem("tunekin.tempo", tempo);
  for (const slider of document.querySelectorAll("[data-tempo]")) {
    slider.value = tempo;
    slider.nextElementSibling.value = tempo;
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button.play");
  const scope = button?.closest(".staff, .score");
  if (scope?.matches(".staff")) play([scope], { button });
  else if (scope) play([...scope.querySelectorAll(".staff")], { button, whole: true });
});
document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-tempo]")) changeTempo(target.value - tempo);
});
changeTempo(0);

// The queue. A decision is saved before the next card shows, and the cards after it are loaded ahead.

import { call } from "../groundwork/api.js";
import { outcome, say } from "../groundwork/outcome.js";
import { stop } from "../melodies/player.js";
import { cards, holder, load, showWaiting, stayAfterJob } from "./cards.js";

const AHEAD = 3;
const root = document.getElementById("queue");
// `melodies` are still to come, the one on show first. `done` can be undone: decisions have an id, skips none.
let { melodies, count, done } = JSON.parse(root.dataset.state);
let busy = false;

const chosen = () => holder.querySelector('[data-norm][aria-pressed="true"]');
const offered = () => [...holder.querySelectorAll("[data-norm]")];
const addressOf = (melody) => `${root.dataset.card}?${new URLSearchParams({ melody })}`;

// Shows the first card on which there is still something to decide, and says why it passed over others.
async function showCard() {
  while (melodies.length) {
    try {
      holder.innerHTML = await load(addressOf(melodies[0]));
    } catch (error) {
      holder.replaceChildren();
      return say(`${melodies[0]} cannot be shown. ${error.message} Reload the page, or skip it.`, true);
    }
    cards.delete(addressOf(melodies[0]));
    const settled = holder.querySelector("[data-settled]")?.textContent;
    if (!settled) return;
    if (!outcome.textContent.includes(settled)) outcome.append(` ${settled}`);
    melodies.shift();
    count -= 1;
  }
  holder.replaceChildren();
}

async function show() {
  stop();
  await showCard();
  for (const melody of melodies.slice(1, 1 + AHEAD)) load(addressOf(melody));
  const card = holder.firstElementChild;
  const possible = { accept: chosen(), reject: chosen(), leave: card, skip: melodies.length, undo: done.length };
  for (const button of root.querySelectorAll("[data-action]")) {
    button.disabled = !possible[button.dataset.action];
    button.classList.toggle("primary", button.dataset.action === card?.dataset.suggested);
  }
  root.querySelector('[data-action="undo"]').title = done.at(-1)?.record ?? "";
  showWaiting(count, melodies.length);
  scrollTo(0, 0);
  // On a phone the page's head would leave no room for the music.
  if (matchMedia("(max-width: 640px), (max-height: 500px)").matches) card?.scrollIntoView();
}

async function decide(verdict, norms) {
  const [melody] = melodies;
  const body = { melody, verdict, norms: norms.map((norm) => Number(norm.dataset.norm)) };
  const { id, effects } = await call(root.dataset.decisions, { method: "POST", body });
  done = [...done.filter((earlier) => earlier.id !== id), { id, record: melody }];
  say(effects.join(" "));
  if (verdict === "reject") return;
  melodies.shift();
  count -= 1;
}

const actions = {
  accept: (norm) => decide("accept", [norm]),
  reject: (norm) => (offered().length === 1 ? actions.leave() : decide("reject", [norm])),
  leave: () => decide("leave", offered()),
  skip() {
    done.push({ record: melodies.shift() });
    say(`${done.at(-1).record} is skipped.`);
  },
  async undo() {
    const last = done.pop();
    try {
      if (last.id) await call(`${root.dataset.decisions}${last.id}/`, { method: "DELETE" });
    } catch (error) {
      if (error.status !== 409) done.push(last);
      throw error;
    }
    if (last.id && !melodies.includes(last.record)) count += 1;
    melodies = [last.record, ...melodies.filter((melody) => melody !== last.record)];
    cards.delete(addressOf(last.record));
    say(`Your ${last.id ? "decision on" : "skip of"} ${last.record} is undone.`);
  },
};

// Keys are ignored until the next card is there, so that nobody decides on a melody unseen.
async function act(action) {
  if (busy) return;
  root.ariaBusy = busy = true;
  try {
    await action();
    await show();
  } catch (error) {
    say(`Not saved. ${error.message}`, true);
    // The collection has changed under these cards.
    if (error.status === 409) {
      cards.clear();
      await show();
    }
  }
  root.ariaBusy = busy = false;
}

function choose(norm) {
  stop();
  for (const each of offered()) each.ariaPressed = each === norm;
  for (const panel of holder.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== norm.dataset.norm;
}

root.addEventListener("click", ({ target, detail }) => {
  if (detail > 1) return; // the second click of a pair would decide on the next melody, unseen
  stayAfterJob();
  const { action } = target.closest("[data-action]")?.dataset ?? {};
  const norm = target.closest("[data-norm]");
  if (action) act(() => actions[action](chosen()));
  else if (norm) choose(norm);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.closest(".filtering")) return;
  const key = event.key.toLowerCase();
  const [a, b] = holder.querySelectorAll("[data-panel]:not([hidden]) .score > .play");
  const buttons = [...root.querySelectorAll("[data-key]")];
  ({ a, b }[key] ?? buttons.find((button) => button.dataset.key === key))?.click();
});

act(() => done.length && say(`Nothing is assigned until you accept it. Undo takes back your decision on ${done.at(-1).record}.`));

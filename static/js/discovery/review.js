// Reviewing proposals. Drops and joins are a draft until the proposal is accepted; an answer is saved before the next card shows.

import { call } from "../groundwork/api.js";
import { outcome, say } from "../groundwork/outcome.js";
import { stop } from "../melodies/player.js";
import { cards, holder, load, showWaiting, stayAfterJob } from "../sorting/cards.js";
import { current, markTiles, move, moving, playTile, point, tiles, watchTiles } from "./tiles.js";

const AHEAD = 2;
const UNTOUCHED = { dropped: [], join: [] }; // a draft may also have a `name`, a `reference`, and the name of a norm `into`
const root = document.getElementById("review");
const dialog = document.getElementById("joining");
// `proposals` are still to come, the one on show first. Each of `done` has a proposal and its draft before that step, and an answer has its history entry.
let { proposals, count, done } = JSON.parse(root.dataset.state);
const drafts = new Map();
let shown;
let busy = false;

const card = () => holder.querySelector("article");
const draft = (proposal = proposals[0]) => drafts.get(proposal) ?? UNTOUCHED;
const kept = () => moving().filter((melody) => !draft().dropped.includes(melody));
const post = (address, body) => call(address, { method: "POST", body });

// After the first, the tiles run from the least sure to the surest.
const reference = () => [draft().reference, card().dataset.reference].find((melody) => kept().includes(melody)) ?? kept().at(-1);

function addressOf(proposal) {
  const { join, into } = draft(proposal);
  return `${root.dataset.cards}${proposal}/card/?${new URLSearchParams([...join.map((id) => ["join", id]), ["into", into ?? ""]])}`;
}

function pass(...answered) {
  const left = proposals.filter((proposal) => !answered.includes(proposal));
  count -= proposals.length - left.length;
  proposals = left;
}

// Shows the first card on which there is still something to decide, and says why it passed over others.
async function showCard() {
  stop();
  shown = undefined;
  while (proposals.length) {
    const address = addressOf(proposals[0]);
    try {
      holder.innerHTML = await load(address);
    } catch (error) {
      say(`This proposal cannot be shown. ${error.message} Reload the page, or skip it.`, true);
      break;
    }
    cards.delete(address);
    const settled = holder.querySelector("[data-settled]")?.textContent;
    if (!settled) {
      shown = address;
      watchTiles();
      point(tiles()[1] ?? tiles()[0], { scroll: false });
      return scrollTo(0, 0);
    }
    if (!outcome.textContent.includes(settled) && outcome.textContent.length < 400) outcome.append(` ${settled}`);
    pass(proposals[0]);
  }
  holder.replaceChildren();
}

async function show() {
  if (!proposals.length || shown !== addressOf(proposals[0])) await showCard();
  for (const proposal of proposals.slice(1, 1 + AHEAD)) load(addressOf(proposal));
  const name = holder.querySelector("#name");
  if (card()) {
    markTiles(kept(), reference());
    const [some, all] = [kept().length, moving().length];
    holder.querySelector("#size").textContent = `${some < all ? `${some} of ` : ""}${all} ${all > 1 ? "melodies" : "melody"}`;
    if (name && draft().name !== undefined) name.value = draft().name;
  }
  const { kind } = card()?.dataset ?? {};
  const possible = { accept: kind, reject: kind, drop: kind && kind !== "merge", lead: name, join: kind === "new", skip: proposals.length, undo: done.length };
  for (const button of root.querySelectorAll("[data-action]")) button.disabled = !possible[button.dataset.action];
  showWaiting(count, proposals.length);
}

function revise(change, words) {
  done.push({ proposal: proposals[0], draft: draft() });
  drafts.set(proposals[0], { ...draft(), ...change });
  say(words);
}

async function answer(verb, body, joined = []) {
  const [proposal] = proposals;
  const { effects, history_entry: entry } = await post(`${root.dataset.proposals}${proposal}/${verb}/`, body);
  if (entry) done.push({ entry, proposal, draft: draft(), joined: joined.filter((id) => proposals.includes(id)) });
  say(effects.join(" "));
  pass(proposal, ...joined);
}

const actions = {
  accept() {
    const { joined, into } = card().dataset;
    const join = joined.split(" ").filter(Boolean).map(Number);
    const name = holder.querySelector("#name");
    const own = name ? { name: name.value, reference: reference() } : { into: into && Number(into) };
    return answer("accept", { melodies: kept(), join, ...own }, join);
  },
  reject() {
    if (card().dataset.joined || card().dataset.into) return say("Undo the join first: only what was proposed can be rejected.", true);
    return answer("reject");
  },
  drop() {
    const { melody } = current().dataset;
    const { dropped } = draft();
    if (!moving().includes(melody)) say(`${melody} stays where it is. Choose another melody to drop.`, true);
    else if (dropped.includes(melody)) revise({ dropped: dropped.filter((other) => other !== melody) }, `${melody} is kept.`);
    else revise({ dropped: [...dropped, melody] }, `${melody} is dropped. Accept to save the rest.`);
  },
  lead() {
    const { melody } = current().dataset;
    if (kept().includes(melody)) revise({ reference: melody }, `${melody} will be the reference.`);
    else say(`${melody} cannot be the reference, since it would not be in the new norm.`, true);
  },
  join() {
    document.getElementById("near").replaceChildren(holder.querySelector("template").content.cloneNode(true));
    dialog.returnValue = "";
    dialog.querySelector("form").reset();
    dialog.showModal();
  },
  skip() {
    done.push({ proposal: proposals[0], draft: draft(), skipped: true });
    proposals.shift();
    say("The proposal is skipped.");
  },
  async undo() {
    const last = done.pop();
    const back = [last.proposal, ...(last.joined ?? [])];
    if (last.entry) {
      try {
        say((await post(`${root.dataset.history}${last.entry}/undo/`)).effects[0]);
      } catch (error) {
        if (error.status !== 409) done.push(last);
        throw error;
      }
      cards.clear();
    } else say(last.skipped ? "Your skip is undone." : "Your last change to this proposal is undone.");
    if (!last.skipped) count += back.filter((proposal) => !proposals.includes(proposal)).length;
    proposals = [...back, ...proposals.filter((proposal) => !back.includes(proposal))];
    drafts.set(last.proposal, { ...(last.draft ?? UNTOUCHED), name: draft().name });
  },
};

function joinTo(parameter, value) {
  const change = parameter === "join" ? { join: [...draft().join, Number(value)] } : { into: value };
  act(async () => {
    revise(change, "Accept to save them as one norm, or undo.");
    const [proposal] = proposals;
    await showCard();
    if (proposals[0] !== proposal || !card()) return;
    const { joined, into } = card().dataset;
    if (parameter === "join" ? joined.split(" ").includes(value) : into) return;
    drafts.set(proposal, done.pop().draft);
    say(`Not joined. ${card().dataset.refusal}`, true);
  });
}

// Keys are ignored until the next card is there, so that nobody decides on a proposal unseen.
async function act(action) {
  if (busy) return;
  root.ariaBusy = busy = true;
  try {
    await action();
  } catch (error) {
    say(`Not saved. ${error.message}`, true);
    // The collection has changed under these cards.
    if (error.status === 409) {
      cards.clear();
      shown = undefined;
    }
  }
  await show();
  root.ariaBusy = busy = false;
}

root.addEventListener("click", (event) => {
  const { target } = event;
  if (card()) stayAfterJob();
  const tile = target.closest("[data-melody]");
  const near = target.closest("[data-parameter]");
  const { action } = target.closest("[data-action]")?.dataset ?? {};
  if (tile && event.isTrusted) point(tile, { scroll: false });
  if (target.matches('[type="checkbox"]')) {
    if (busy) event.preventDefault();
    act(actions.drop);
  } else if (near) {
    dialog.close("");
    joinTo(near.dataset.parameter, near.value);
  } else if (action && event.detail < 2) act(actions[action]); // the second click of a pair would decide on the next proposal, unseen
});

dialog.addEventListener("submit", ({ target, submitter }) => submitter.value && joinTo("into", target.elements.name.value));
holder.addEventListener("input", ({ target }) => target.id === "name" && drafts.set(proposals[0], { ...draft(), name: target.value }));

const keys = {
  arrowleft: () => move(-1),
  arrowright: () => move(1),
  arrowup: () => move(-1, { rows: true }),
  arrowdown: () => move(1, { rows: true }),
  a: () => playTile(tiles()[0]),
  b: () => playTile(current()),
  e() {
    holder.querySelector("#name")?.focus();
    holder.querySelector("#name")?.select();
  },
};

document.addEventListener("keydown", (event) => {
  const { target } = event;
  const key = event.key.toLowerCase();
  if (target.id === "name" && ["enter", "escape"].includes(key) && !event.isComposing) return target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest('.filtering, input:not([type="checkbox"])')) return;
  if (event.repeat && !key.startsWith("arrow")) return;
  const own = !dialog.open && card() && keys[key];
  const button = [...(dialog.open ? dialog : root.querySelector(".decisions")).querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === key);
  if (!own && !button) return;
  event.preventDefault();
  if (card()) stayAfterJob();
  if (own) own();
  else button.click();
});

act(() => {});

// What the queue and the review of proposals share: both show one card at a time, to be decided by a key.
import { loadPartWithStaves } from "../melodies/awaited.js";

export const holder = document.getElementById("card");
export const cards = new Map(); // those that are loaded ahead, by address

export function load(address) {
  if (!cards.has(address)) {
    cards.set(address, loadPartWithStaves(address));
    cards.get(address).catch(() => cards.delete(address));
  }
  return cards.get(address);
}

// `count` wait in all, and `inThisPass` of them are still to come on this page.
export function showWaiting(count, inThisPass) {
  const [waiting, end, more] = ["waiting", "end", "more"].map((id) => document.getElementById(id));
  waiting.textContent = more.querySelector("span").textContent = count.toLocaleString("en");
  end.hidden = count > 0;
  more.hidden = inThisPass > 0 || !count;
}

// The page reloads once its job has ended, but not under someone who has begun.
export function stayAfterJob() {
  for (const job of document.querySelectorAll("#ordering [data-job]")) job.dataset.then = "stay";
}

// The melodies on a proposal's card: the cursor among them, which are kept, and drawing the later ones.

import { loadPartWithStaves } from "../melodies/awaited.js";
import { holder } from "../sorting/cards.js";

const { staves } = document.getElementById("review").dataset;
const drawings = new WeakMap();

export const tiles = () => [...holder.querySelectorAll("[data-melody]")];
export const current = () => holder.querySelector("[data-melody][aria-current]");
export const moving = () => tiles().filter((tile) => !("stays" in tile.dataset)).map((tile) => tile.dataset.melody);

function draw(tile) {
  const later = tile.querySelector("[data-later]");
  if (later && !drawings.has(tile)) {
    const query = new URLSearchParams({ beside: tiles()[0].dataset.melody, melody: tile.dataset.melody });
    const loading = loadPartWithStaves(`${staves}?${query}`).then((html) => {
      later.innerHTML = html;
      delete later.dataset.later;
    });
    drawings.set(tile, loading.catch((error) => {
      later.textContent = `It cannot be shown. ${error.message}`;
      drawings.delete(tile);
    }));
  }
  return drawings.get(tile);
}

const watcher = new IntersectionObserver((entries) => entries.forEach((entry) => entry.isIntersecting && draw(entry.target)), { rootMargin: "600px" });

export function watchTiles() {
  watcher.disconnect();
  for (const tile of tiles().filter((tile) => tile.querySelector("[data-later]"))) watcher.observe(tile);
}

export function point(tile, { scroll = true } = {}) {
  current()?.removeAttribute("aria-current");
  if (!tile) return;
  tile.ariaCurrent = "true";
  if (!scroll) return;
  tile.focus({ preventScroll: true });
  tile.scrollIntoView({ block: "nearest" });
}

// Moves the cursor by so many tiles, or by so many rows.
export function move(by, { rows = false } = {}) {
  const all = tiles();
  const step = rows ? by * all.filter((tile) => tile.offsetTop === all[0].offsetTop).length : by;
  point(all[Math.max(0, Math.min(all.length - 1, all.indexOf(current()) + step))]);
}

export async function playTile(tile) {
  if (!tile) return;
  await draw(tile);
  tile.querySelector(".score > .play")?.click();
}

export function markTiles(kept, reference) {
  const keeps = new Set(kept);
  for (const tile of tiles()) {
    const [box, badge] = ['input[type="checkbox"]', "[data-leads]"].map((part) => tile.querySelector(part));
    if (box) box.checked = keeps.has(tile.dataset.melody);
    if (badge) badge.hidden = tile.dataset.melody !== reference;
  }
}

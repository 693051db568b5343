// Fills a `details[data-load]` when it is opened.

import { loadPartWithStaves } from "../melodies/awaited.js";

for (const details of document.querySelectorAll("details[data-load]")) {
  const body = details.lastElementChild;
  const fill = async () => {
    if (!details.open || body.firstElementChild) return;
    try {
      body.innerHTML = await loadPartWithStaves(details.dataset.load);
    } catch (error) {
      body.textContent = `${error.message} Close this and open it to try again.`;
    }
  };
  details.addEventListener("toggle", fill);
  fill(); // it may have been opened before this script arrived
}

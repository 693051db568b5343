// Keeps each job's progress current, and moves on when the job has ended.

import { fetchPage } from "./api.js";

const CONTROLS = "a, button, input, select, textarea, label, summary, audio, video, [tabindex]";
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Moving on would cancel a click or wipe out typing, so whoever has used the page is left to press a button.
let isInUse = false;
for (const type of ["pointerdown", "click", "input"]) {
  addEventListener(type, ({ target, isTrusted }) => (isInUse ||= isTrusted && Boolean(target.closest?.(CONTROLS))), true);
}
addEventListener("beforeunload", () => {
  isInUse = true;
});

function moveOn(box, label) {
  const go = () => (box.dataset.then && box.dataset.then !== "stay" ? location.replace(box.dataset.then) : location.reload());
  // Even when the page moves on by itself: if that brings a file, this page stays.
  box.append(" ", Object.assign(document.createElement("button"), { type: "button", textContent: label, onclick: go }));
  if (!isInUse) go();
}

async function follow(box) {
  for (let wait = 250; ; wait = Math.min(wait * 1.3, 1500)) {
    await pause(wait);
    const [answer, error] = await fetchPage(box.dataset.job).then((page) => [page], (error) => [null, error]);
    if ([401, 403, 404].includes(error?.status)) {
      box.textContent = error.status === 401 ? "You are signed out." : "Its progress can no longer be shown.";
      return moveOn(box, "Load the page again");
    }
    const shown = answer?.querySelector("[data-state]");
    box.replaceChildren(shown ?? "The server does not answer. Trying again…");
    const state = shown?.dataset.state;
    if (state === "failed") box.parentElement.classList.add("error");
    else if (state !== "succeeded") continue;
    if (!box.dataset.then || (state === "succeeded" && box.dataset.then !== "stay")) moveOn(box, "Continue");
    return;
  }
}

document.querySelectorAll("[data-job]").forEach(follow);

// Keeps each job's progress current, and moves on when the job has ended.

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function follow(box) {
  for (let wait = 250; ; wait = Math.min(wait * 1.3, 1500)) {
    await pause(wait);
    const response = await fetch(box.dataset.job).catch(() => null);
    if (response?.status === 401) return location.reload();
    if (!response?.ok) {
      box.textContent = "The server does not answer. Trying again…";
      continue;
    }
    box.innerHTML = await response.text();
    const { state } = box.firstElementChild.dataset;
    if (state === "failed" && box.dataset.then) return box.parentElement.classList.add("error");
    if (state !== "succeeded" && state !== "failed") continue;
    if (!box.dataset.then) location.reload();
    else if (box.dataset.then !== "stay") location.replace(box.dataset.then);
    return;
  }
}

document.querySelectorAll("[data-job]").forEach(follow);

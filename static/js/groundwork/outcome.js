// The line `#outcome`, in which a page says what became of the last action.
export const outcome = document.getElementById("outcome");

export function say(words, failed = false) {
  outcome.textContent = words;
  outcome.classList.toggle("failed", failed);
}

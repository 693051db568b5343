// Asks before an editor is left with changes, unless they are being saved by its form, or discarded.
export function askBeforeLeaving(form, hasChanges) {
  let isMeant = false;
  form.addEventListener("submit", () => (isMeant = true));
  document.querySelector("#typed-notice button").addEventListener("click", () => (isMeant = true), true);
  addEventListener("beforeunload", (event) => {
    if (!isMeant && hasChanges()) event.preventDefault();
  });
}

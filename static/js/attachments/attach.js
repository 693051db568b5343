// Refuses a file that is too large before it is sent, and says that a large one is on its way.

const form = document.querySelector("#attach");
const { files: chooser } = form.elements;
const hint = form.querySelector(".helptext");

chooser.addEventListener("change", () => {
  const large = [...chooser.files].find(({ size }) => size > Number(chooser.dataset.most));
  chooser.setCustomValidity(large ? `${large.name} is larger than 1 GB, which is the limit.` : "");
  chooser.reportValidity();
});
form.addEventListener("submit", () => {
  hint.replaceChildren(Object.assign(document.createElement("progress"), { ariaLabel: "Sending" }), "Sending. Stay on this page.");
});

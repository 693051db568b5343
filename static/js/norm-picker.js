// Searches the norms for a round, and keeps those that are ticked.

const picker = document.getElementById("norm-picker");
const search = picker.querySelector('[type="search"]');
const [chosen, offered] = picker.querySelectorAll(".choices");

search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
search.addEventListener("input", async () => {
  const q = search.value;
  const response = await fetch(`${picker.dataset.url}?${new URLSearchParams({ q })}`);
  const html = await response.text();
  if (!response.ok || search.value !== q) return;
  chosen.append(...offered.querySelectorAll("label:has(:checked)"));
  offered.innerHTML = html;
  for (const { value } of chosen.querySelectorAll("input")) offered.querySelector(`[value="${value}"]`)?.parentNode.remove();
});
picker.querySelector("button").addEventListener("click", () => {
  for (const box of offered.querySelectorAll("input")) box.checked = true;
});

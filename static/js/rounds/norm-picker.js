// Searches the norms, or the melodies, for a round, and keeps those that are ticked.

import { loadPart } from "../groundwork/api.js";

function setUp(picker) {
  const name = picker.dataset.picker ?? "norms";
  const search = picker.querySelector('[type="search"]');
  const [chosen, offered] = picker.querySelectorAll(".choices");
  const boxOf = (id, among = picker) => among.querySelector(`[name="${name}"][value="${CSS.escape(id)}"]`);
  const trouble = Object.assign(document.createElement("p"), { className: "notice error", role: "status" });

  // Resolves to the boxes, or to nothing if they did not come.
  function ask(query) {
    trouble.remove();
    return loadPart(`${picker.dataset.url}?${new URLSearchParams(query)}`).catch(({ message }) => {
      trouble.textContent = message;
      offered.before(trouble);
    });
  }

  async function offer() {
    const q = search.value;
    const html = await ask({ q });
    if (html === undefined || search.value !== q) return;
    chosen.append(...offered.querySelectorAll("label:has(:checked)"));
    offered.innerHTML = html;
    for (const { value } of chosen.querySelectorAll("input")) boxOf(value, offered)?.parentNode.remove();
  }

  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  search.addEventListener("input", offer);
  const firstOffer = picker.querySelector(".choices > *") ? null : offer();
  picker.querySelector("button").addEventListener("click", () => {
    for (const box of offered.querySelectorAll("input")) box.checked = true;
    offered.querySelector("input")?.dispatchEvent(new Event("change", { bubbles: true }));
  });

  // What was found by searching is not on the page when it is loaded again, so its ids are kept apart.
  const found = picker.querySelector('[name^="found"]');
  picker.addEventListener(
    "change",
    async ({ target }) => {
      if (target !== found) {
        found.value = [...picker.querySelectorAll(`[name="${name}"]:checked`)].map(({ value }) => value).join("\n");
        return;
      }
      const ids = found.value.split("\n").filter(Boolean);
      await firstOffer;
      // A few at a time, since an address has a greatest length.
      for (let missing = ids.filter((id) => !boxOf(id)); missing.length; missing = missing.slice(40)) {
        const html = await ask({ ids: missing.slice(0, 40).join("\n") });
        if (html) chosen.insertAdjacentHTML("beforeend", html);
      }
      for (const id of ids) if (boxOf(id)) boxOf(id).checked = true;
    },
    true,
  );
}

document.querySelectorAll("#norm-picker, [data-picker]").forEach(setUp);

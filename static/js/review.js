// Shows a reference line beside the variant's as soon as the curator chooses it.

for (const select of document.querySelectorAll('select[name="pairing"]')) {
  select.addEventListener("change", () => {
    const staff = document.querySelector(`#reference .staff[data-line="${select.value}"]`);
    select.nextElementSibling.replaceChildren(staff.cloneNode(true));
  });
}

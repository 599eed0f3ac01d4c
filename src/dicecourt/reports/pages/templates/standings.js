"use strict";
// The search box leaves only the entrants whose names hold its text, in any case and with or without accents.
const search = document.getElementById("search");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
search.hidden = false;
search.oninput = () => {
  for (const node of document.querySelectorAll("[data-name]")) {
    node.toggleAttribute("hidden", !plain(node.dataset.name).includes(plain(search.value)));
  }
  document.getElementById("unfound").hidden = Boolean(document.querySelector("#standings tbody tr:not([hidden])"));
};

// A heading of a .sortable table sorts by its column: by each cell's data-value, or else by its text.
for (const table of document.querySelectorAll("table.sortable")) {
  const body = table.tBodies[0], rows = [...body.rows], headings = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = (a, b) =>
    "value" in a.dataset ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent);

  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const reversed = { ascending: "descending", descending: "ascending" }[heading.getAttribute("aria-sort")];
    const order = reversed ?? heading.dataset.first, sign = order === "ascending" ? 1 : -1;
    for (const each of headings) each.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order);
    body.append(...[...rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
  }));
}

const table = document.querySelector("#roster table");
const rows = [...table.tBodies[0].rows];
const texts = new Map(rows.map((row) => [row, row.dataset.search.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase()]));

document.querySelector("#search").addEventListener("input", (event) => {
  const words = event.target.value.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().split(/\s+/);
  for (const row of rows) row.hidden = !words.every((word) => texts.get(row).includes(word));
});

for (const heading of table.tHead.rows[0].cells) {
  heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const keys = new Map(rows.map((row) => [row, row.cells[heading.cellIndex].textContent]));
    const number = (row) => (isNaN(parseFloat(keys.get(row))) ? -1 : parseFloat(keys.get(row)));
    const byText = new Intl.Collator(undefined, { numeric: true }).compare;
    rows.sort((a, b) => sign * (heading.cellIndex < 2 ? byText(keys.get(a), keys.get(b)) : number(a) - number(b)));
    table.tBodies[0].replaceChildren(...rows);
  });
}

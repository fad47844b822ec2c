const table = document.querySelector("#roster table");
const search = document.querySelector("#search");
const rows = [...table.tBodies[0].rows];
// Without accents or any kind of apostrophe.
const plain = (text) => text.normalize("NFKD").replace(/[\p{M}'’ʼ`]/gu, "").toLowerCase();
const texts = new Map(rows.map((row) => [row, plain(row.dataset.search)]));

function filter() {
  const words = plain(search.value).split(/[\s,]+/);
  for (const row of rows) row.hidden = !words.every((word) => texts.get(row).includes(word));
  document.querySelector("#nobody").hidden = rows.some((row) => !row.hidden);
}

search.value = history.state ?? ""; // which Back brings back
filter();
search.addEventListener("input", () => {
  history.replaceState(search.value, "");
  filter();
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

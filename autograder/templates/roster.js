// The class report's table of students: searches it, and sorts it by a column.
const TEXT_COLUMNS = 2; // the student and the id; the rest hold scores
const NO_SCORE = -1; // which sorts below every score
const table = document.querySelector("#roster table");
const search = document.querySelector("#search");
const headings = table.tHead.rows[0].cells;
const rows = [...table.tBodies[0].rows];
const searchTexts = new Map(rows.map((row) => [row, plain(row.dataset.search)]));
const compareTexts = new Intl.Collator(undefined, { numeric: true }).compare;

// Returns the text in lower case, without accents or any kind of apostrophe.
function plain(text) {
  return text.normalize("NFKD").replace(/[\p{M}'’ʼ`]/gu, "").toLowerCase();
}

function showMatchingRows() {
  const words = plain(search.value).split(/[\s,]+/);
  for (const row of rows) {
    const text = searchTexts.get(row);
    row.hidden = !words.every((word) => text.includes(word));
  }
  document.querySelector("#nobody").hidden = rows.some((row) => !row.hidden);
}

function scoreIn(text) {
  const score = parseFloat(text);
  return isNaN(score) ? NO_SCORE : score;
}

function compareScores(first, second) {
  return scoreIn(first) - scoreIn(second);
}

// Sorts the rows by a column, upwards, or downwards if they are sorted upwards by it already.
function sortBy(heading) {
  const isDescending = heading.ariaSort === "ascending";
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = isDescending ? "descending" : "ascending";

  const column = heading.cellIndex;
  const texts = new Map(rows.map((row) => [row, row.cells[column].textContent]));
  const compare = column < TEXT_COLUMNS ? compareTexts : compareScores;
  const sign = isDescending ? -1 : 1;
  rows.sort((first, second) => sign * compare(texts.get(first), texts.get(second)));
  table.tBodies[0].replaceChildren(...rows);
}

search.value = history.state ?? ""; // which Back brings back
showMatchingRows();
search.addEventListener("input", () => {
  history.replaceState(search.value, "");
  showMatchingRows();
});
for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));

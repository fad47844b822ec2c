// The sheet that a marker's marks are saved as, for `gdlab grade --adjust`.
const BYTE_ORDER_MARK = "\ufeff";
const COLUMNS = [
  ...["student", "question", "score", "reason", "out_of", "version", "marker_name", "marker", "marked"],
  ...["comments", "continues", "comment", "off"],
];

// Returns a row for each mark that was made in this browser, and for each comment of a question that was worked on.
function rowsOfTheSheet() {
  const rows = [];
  for (const question of questions) {
    const { comments } = workOn(question);
    const marked = question.answers.filter((answer) => markInThisBrowser(question, answer));
    if (!marked.length && comments.every((comment) => comment.edited === NEVER)) continue;
    const shared = { question: question.name, out_of: question.outOf, marker_name: state.name, marker: state.marker };
    for (const { id, text, off, edited } of comments) {
      rows.push({ ...shared, comment: id, reason: text, off, marked: edited });
    }
    for (const answer of marked) rows.push({ ...shared, ...rowForTheMark(question, answer) });
  }
  return rows;
}

function rowForTheMark(question, answer) {
  const { score, note, marked, comments, continues } = markInThisBrowser(question, answer);
  const isABareNumber = /^[\d.,+-]+$/.test(note); // which gdlab refuses
  return {
    student: answer.student,
    version: answer.version,
    score,
    reason: isABareNumber ? `(${note})` : note,
    marked,
    comments: comments.join(" "),
    continues: continues.join(" "),
  };
}

// Returns a value in quotes. One that starts like a formula gets an apostrophe, or a spreadsheet would run it.
function asCell(value) {
  const guarded = String(value ?? "").replace(/^\s*[=+\-@]/, "'$&");
  return `"${guarded.replaceAll('"', '""')}"`;
}

function asCsv(rows) {
  const lines = [COLUMNS.join(",")];
  for (const row of rows) lines.push(COLUMNS.map((column) => asCell(row[column])).join(","));
  return BYTE_ORDER_MARK + lines.join("\r\n") + "\r\n";
}

// Downloads the rows as a sheet, and returns its name. That holds the time, so that it replaces no file.
function downloadSheet(rows) {
  const time = now().replace(/\D/g, "").slice(2, 14); // YYMMDDhhmmss
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([asCsv(rows)], { type: "text/csv" }));
  link.download = `marks_${state.marker}_${time}.csv`;
  link.click();
  return link.download;
}

// The sheet that a marker's marks are saved as, for `gdlab grade --adjust`.
const BYTE_ORDER_MARK = "\ufeff";

function rowsOfTheSheet() {
  const rows = [];
  for (const question of questions) {
    for (const answer of question.answers) {
      if (markOn(question, answer)) rows.push(rowOfTheSheet(question, answer));
    }
  }
  return rows;
}

// Returns the row for one mark. A mark that was taken back has a row with no score.
function rowOfTheSheet(question, answer) {
  const mark = markOn(question, answer);
  const { score, reason } = verdictOn(question, answer) ?? { score: "", reason: "" };
  const isABareNumber = /^[\d.,+-]+$/.test(reason); // which gdlab refuses
  return {
    student: answer.student,
    question: question.name,
    score,
    reason: isABareNumber ? `(${reason})` : reason,
    out_of: question.outOf,
    version: answer.version,
    marker_name: state.name,
    marker: state.marker,
    marked: lastChanged(workOn(question), mark),
    replaces: mark.replaces.join(" "),
  };
}

// Returns a value in quotes. One that starts like a formula gets an apostrophe, or a spreadsheet would run it.
function asCell(value) {
  const guarded = String(value).replace(/^\s*[=+\-@]/, "'$&");
  return `"${guarded.replaceAll('"', '""')}"`;
}

function asCsv(rows) {
  const lines = [Object.keys(rows[0]).join(",")];
  for (const row of rows) lines.push(Object.values(row).map(asCell).join(","));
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

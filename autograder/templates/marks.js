// What one marker has given: how this browser keeps it, what it comes to, and the sheet that it is saved as.
const { course, command, questions, notLocated } = JSON.parse(document.getElementById("data").textContent);
const STORAGE_KEY = `gdlab marking ${course}`;
const STORAGE_KEY_OF_0_4 = `gdlab marks ${course}`;
const now = () => new Date().toISOString();
const rounded = (points) => Math.round(points * 100) / 100;
let state, stored;

function load() {
  stored = localStorage.getItem(STORAGE_KEY);
  const marker = `m${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
  state = JSON.parse(stored) ?? { marker, name: "", question: 0, hidesNames: false, work: {} };
  for (const question of questions) {
    state.work[question.name] ??= workOf0_4(question) ?? newWork(question);
    scaleTo(question.outOf, workOn(question));
    for (const answer of question.answers) forgetIfOverruled(question, answer);
  }
}

// Returns whether the browser had room.
function keep() {
  const text = JSON.stringify(state);
  try {
    localStorage.setItem(STORAGE_KEY, text);
  } catch {
    return false;
  }
  stored = text;
  return true;
}

const wasChangedInAnotherTab = () => localStorage.getItem(STORAGE_KEY) !== stored;
const workOn = (question) => state.work[question.name];

function newWork({ outOf }) {
  const comments = [
    { id: 0, text: "Correct.", off: 0, edited: "" },
    { id: 1, text: "No answer.", off: outOf, edited: "" },
  ];
  return { outOf, comments, marks: {}, position: 0 };
}

function workOf0_4(question) {
  const old = JSON.parse(localStorage.getItem(STORAGE_KEY_OF_0_4))?.work[`${question.name} ${question.outOf}`];
  if (!old) return null;
  const comments = old.comments.map((comment, id) => ({ ...comment, id, off: Math.abs(comment.off), edited: "" }));
  const work = { outOf: question.outOf, comments, marks: {}, position: old.position };
  for (const answer of question.answers) {
    const mark = old.marks[keyOf({ ...answer, version: answer.old_version }, old.marks)];
    const score = mark && verdictIn(work, mark)?.score;
    if (score === undefined) continue;
    const replaces = answer.marks.filter((each) => !each.marker && rounded(each.score) === score).map(({ id }) => id);
    work.marks[keyOf(answer, {})] = { ...mark, marked: now(), replaces };
  }
  return work;
}

function scaleTo(outOf, work) {
  const scaled = (points) => (points === null ? null : rounded((points * outOf) / (work.outOf || 1)));
  if (work.outOf === outOf) return;
  for (const comment of work.comments) comment.off = scaled(comment.off);
  for (const mark of Object.values(work.marks)) mark.score = scaled(mark.score);
  work.outOf = outOf;
}

// The marker's own sheet in the folder shows whether a colleague has replaced a mark since it was saved.
function forgetIfOverruled(question, answer) {
  const [work, mark] = [workOn(question), markOn(question, answer)];
  const saved = answer.marks.find(({ marker }) => marker === state.marker);
  if (!mark || !saved) return;
  const isOverruled = !saved.stands && saved.marked >= mark.marked;
  if (isOverruled || saved.marked > lastChanged(work, mark)) delete work.marks[keyOf(answer, work.marks)];
}

// A mark holds only for the answer that was marked, by whichever name its student was known then.
function keyOf({ known_as, version }, marks) {
  const keys = known_as.map((name) => `${version} ${name}`);
  return keys.find((key) => key in marks) ?? keys[0];
}

const markOn = (question, answer) => workOn(question).marks[keyOf(answer, workOn(question).marks)];
const commentsIn = (work, mark) => work.comments.filter(({ id }) => mark.comments.includes(id));
const lastChanged = (work, mark) => [mark.marked, ...commentsIn(work, mark).map(({ edited }) => edited)].sort().at(-1);

// A mark replaces those of others that the page held when it was given.
function change(question, answer, changes) {
  const { marks } = workOn(question);
  const replaces = answer.marks.filter(({ marker }) => marker !== state.marker).map(({ id }) => id);
  const before = markOn(question, answer) ?? { comments: [], score: null, note: "" };
  marks[keyOf(answer, marks)] = { ...before, ...changes, marked: now(), replaces };
}

function deleteComment(work, comment) {
  for (const mark of Object.values(work.marks).filter(({ comments }) => comments.includes(comment.id))) {
    Object.assign(mark, { comments: mark.comments.filter((id) => id !== comment.id), marked: now() });
  }
  work.comments = work.comments.filter((each) => each !== comment);
}

function verdictIn(work, mark) {
  if (!mark || (mark.score === null && !mark.comments.length)) return null;
  const applied = commentsIn(work, mark);
  const score = mark.score ?? applied.reduce((left, comment) => left - comment.off, work.outOf);
  const reason = [...applied.map((comment) => comment.text), mark.note].join(" ").trim();
  return { score: rounded(Math.max(0, score)), reason };
}

const verdict = (question, answer) => verdictIn(workOn(question), markOn(question, answer));

// The marks that sheets hold, without the marker's own if this browser has it.
function givenBySheets(question, answer) {
  const isHere = ({ marker }) => marker === state.marker && markOn(question, answer);
  return answer.marks.filter((each) => each.stands && !isHere(each));
}

// Someone else gave another score, and neither marker has seen the other's.
function isDisputed(question, answer) {
  const mine = verdict(question, answer);
  const isUnseen = ({ id }) => !markOn(question, answer).replaces.includes(id);
  const differs = (each) => rounded(each.score) !== mine.score && isUnseen(each);
  return Boolean(mine) && givenBySheets(question, answer).some(differs);
}

function needsAMark(question, answer) {
  return verdict(question, answer) ? isDisputed(question, answer) : !givenBySheets(question, answer).length;
}

// A spreadsheet would run a cell that starts like a formula.
const asCell = (value) => `"${String(value).replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;

// A mark that was taken back has a row with no score.
function rowOfTheSheet(question, answer) {
  const mark = markOn(question, answer);
  const { score, reason } = verdict(question, answer) ?? { score: "", reason: "" };
  return {
    student: answer.student,
    question: question.name,
    score,
    reason: /^[\d.,+-]+$/.test(reason) ? `(${reason})` : reason, // gdlab refuses a bare number
    out_of: question.outOf,
    version: answer.version,
    marker_name: state.name,
    marker: state.marker,
    marked: lastChanged(workOn(question), mark),
    replaces: mark.replaces.join(" "),
  };
}

function rowsOfTheSheet() {
  const touched = (question) => question.answers.filter((answer) => markOn(question, answer));
  return questions.flatMap((question) => touched(question).map((answer) => rowOfTheSheet(question, answer)));
}

function asCsv(rows) {
  const lines = [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(asCell))];
  return `\ufeff${lines.join("\r\n")}\r\n`;
}

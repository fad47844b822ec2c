// What one marker has given: how this browser keeps it, and what it comes to.
//
// Their `work` on a question holds its `comments`, each with the points that it takes `off`, and their `marks`.
// A mark holds the ids of its comments, and may hold a score and a note of its own.
const { course, command, questions, notLocated } = JSON.parse(document.getElementById("data").textContent);
const STORAGE_KEY = `gdlab marking ${course}`;
const STORAGE_KEY_OF_0_4 = `gdlab marks ${course}`;
let state; // all that the browser keeps
let stored; // the state's text, as this tab last read or wrote it

const now = () => new Date().toISOString();
const rounded = (points) => Math.round(points * 100) / 100;
const idsOf = (items) => items.map((item) => item.id);
const workOn = (question) => state.work[question.name];
const emptyMark = () => ({ comments: [], score: null, note: "" });
const wasChangedInAnotherTab = () => localStorage.getItem(STORAGE_KEY) !== stored;

// Reads the state from the browser, and brings it up to date with this page.
function loadState() {
  stored = localStorage.getItem(STORAGE_KEY);
  state = JSON.parse(stored) ?? newState();
  for (const question of questions) {
    if (!workOn(question)) state.work[question.name] = workOf0_4(question) ?? newWork(question);
    scaleTo(question.outOf, workOn(question));
    for (const answer of question.answers) forgetIfOverruled(question, answer);
  }
}

// Writes the state to the browser, and returns whether it had room.
function keepState() {
  const text = JSON.stringify(state);
  try {
    localStorage.setItem(STORAGE_KEY, text);
  } catch {
    return false;
  }
  stored = text;
  return true;
}

function newState() {
  const [random] = crypto.getRandomValues(new Uint32Array(1));
  return { marker: `m${random.toString(36)}`, name: "", question: 0, hidesNames: false, work: {} };
}

function newWork({ outOf }) {
  const comments = [
    { id: 0, text: "Correct.", off: 0, edited: "" },
    { id: 1, text: "No answer.", off: outOf, edited: "" },
  ];
  return { outOf, comments, marks: {}, position: 0 };
}

// Returns the work on a question that the page of 0.4.0 left in this browser, in today's form.
function workOf0_4(question) {
  const oldState = JSON.parse(localStorage.getItem(STORAGE_KEY_OF_0_4));
  const old = oldState?.work[`${question.name} ${question.outOf}`];
  if (!old) return null;

  const comments = old.comments.map((comment, id) => ({ ...comment, id, off: Math.abs(comment.off), edited: "" }));
  const work = { outOf: question.outOf, comments, marks: {}, position: old.position };
  for (const answer of question.answers) {
    const asItWas = { ...answer, version: answer.old_version };
    const mark = old.marks[keyOf(asItWas, old.marks)];
    const verdict = verdictOf(work, mark);
    if (!verdict) continue;
    const savedCopies = answer.marks.filter((given) => !given.marker && rounded(given.score) === verdict.score);
    work.marks[keyOf(answer, {})] = { ...mark, marked: now(), replaces: idsOf(savedCopies) };
  }
  return work;
}

// Scales the work's points, if its question is now worth something else.
function scaleTo(outOf, work) {
  if (work.outOf === outOf) return;
  const before = work.outOf || 1;
  const scaled = (points) => (points === null ? null : rounded((points * outOf) / before));
  for (const comment of work.comments) comment.off = scaled(comment.off);
  for (const mark of Object.values(work.marks)) mark.score = scaled(mark.score);
  work.outOf = outOf;
}

// Forgets a mark that a colleague has replaced since it was saved, as the marker's own sheet in the folder shows,
// or one that is older than what that sheet holds.
function forgetIfOverruled(question, answer) {
  const work = workOn(question);
  const mark = markOn(question, answer);
  const saved = answer.marks.find(isMine);
  if (!mark || !saved) return;
  const isOverruled = !saved.stands && saved.marked >= mark.marked;
  const isStale = saved.marked > lastChanged(work, mark);
  if (isOverruled || isStale) delete work.marks[keyOf(answer, work.marks)];
}

// Says whether a mark from a sheet is this marker's.
function isMine(given) {
  return given.marker === state.marker;
}

// Returns an answer's key among the marks. A mark holds only for the answer that was marked, by whichever name its
// student was known then.
function keyOf(answer, marks) {
  const keys = answer.known_as.map((name) => `${answer.version} ${name}`);
  return keys.find((key) => key in marks) ?? keys[0];
}

function markOn(question, answer) {
  const { marks } = workOn(question);
  return marks[keyOf(answer, marks)];
}

function commentsIn(work, mark) {
  return work.comments.filter((comment) => mark.comments.includes(comment.id));
}

// Returns when the mark, or one of its comments, was last changed.
function lastChanged(work, mark) {
  const edits = commentsIn(work, mark).map((comment) => comment.edited);
  return [mark.marked, ...edits].sort().at(-1);
}

// Changes the mark on an answer. It then replaces the marks of others that the page holds.
function changeMark(question, answer, changes) {
  const { marks } = workOn(question);
  const others = answer.marks.filter((given) => !isMine(given));
  const before = markOn(question, answer) ?? emptyMark();
  marks[keyOf(answer, marks)] = { ...before, ...changes, marked: now(), replaces: idsOf(others) };
}

// Deletes a comment, and takes it off each answer that has it.
function deleteComment(work, comment) {
  for (const mark of Object.values(work.marks)) {
    if (!mark.comments.includes(comment.id)) continue;
    mark.comments = mark.comments.filter((id) => id !== comment.id);
    mark.marked = now();
  }
  work.comments = work.comments.filter((other) => other !== comment);
}

// Returns the score and the reason that a mark comes to, or null if it gives no score.
function verdictOf(work, mark) {
  if (!mark) return null;
  if (mark.score === null && !mark.comments.length) return null;
  let pointsLeft = work.outOf;
  const sentences = [];
  for (const comment of commentsIn(work, mark)) {
    pointsLeft -= comment.off;
    sentences.push(comment.text);
  }
  sentences.push(mark.note);
  const score = mark.score ?? pointsLeft;
  return { score: rounded(Math.max(0, score)), reason: sentences.join(" ").trim() };
}

function verdictOn(question, answer) {
  return verdictOf(workOn(question), markOn(question, answer));
}

// Returns the marks that sheets hold, without the marker's own if this browser has it.
function givenBySheets(question, answer) {
  const isInThisBrowser = (given) => isMine(given) && markOn(question, answer);
  return answer.marks.filter((given) => given.stands && !isInThisBrowser(given));
}

// Says whether someone else gave another score, and neither marker has seen the other's.
function isDisputed(question, answer) {
  const mine = verdictOn(question, answer);
  if (!mine) return false;
  const seen = markOn(question, answer).replaces;
  const differing = givenBySheets(question, answer).filter((given) => rounded(given.score) !== mine.score);
  return differing.some((given) => !seen.includes(given.id));
}

function needsAMark(question, answer) {
  if (verdictOn(question, answer)) return isDisputed(question, answer);
  return givenBySheets(question, answer).length === 0;
}

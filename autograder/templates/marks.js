// What the folder and this browser hold of the marks, and what that comes to.
//
// A comment has words, and the points that it takes `off`. A mark has the ids of its comments, a note, and perhaps a
// score to start from. The page holds the folder's. The browser's `work` on a question holds what this marker has
// changed, which counts where it is newer.
const { course, command, questions, notLocated } = JSON.parse(document.getElementById("data").textContent);
const STORAGE_KEY = `gdlab marking ${course}`;
const NEVER = "0"; // which sorts before any time
let state; // all that the browser keeps
let stored; // the state's text, as this tab last read or wrote it

const now = () => new Date().toISOString();
const rounded = (points) => Math.round(points * 100) / 100;
const idsOf = (items) => items.map((item) => item.id);
const workOn = (question) => state.work[question.name];
const emptyMark = () => ({ comments: [], score: null, note: "" });
const isMine = (given) => given.marker === state.marker;
const wasChangedInAnotherTab = () => localStorage.getItem(STORAGE_KEY) !== stored;

// Reads the state from the browser, and brings it up to date with this page.
function loadState() {
  stored = localStorage.getItem(STORAGE_KEY);
  state = JSON.parse(stored) ?? newState();
  for (const question of questions) {
    const work = (state.work[question.name] ??= workOf0_4(question) ?? newWork(question));
    if (!work.sharesComments) updateFrom0_5(question, work);
    scaleTo(question.outOf, work);
    takeNewerComments(question.comments, work);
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
    { id: "c0", text: "Correct.", off: 0, edited: NEVER },
    { id: "c1", text: "No answer.", off: outOf, edited: NEVER },
  ];
  return { outOf, comments, marks: {}, position: 0, sharesComments: true };
}

// Returns an id that no other browser makes, and that sorts after those made earlier.
function newCommentId() {
  return `c${Date.now().toString(36)}${state.marker}`;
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

// A deleted comment stays, with no points, so that an older copy of it cannot bring it back.
function takeNewerComments(inTheFolder, work) {
  for (const comment of inTheFolder) {
    const here = work.comments.find(({ id }) => id === comment.id);
    if (!here) work.comments.push({ ...comment });
    else if (here.edited <= comment.edited) Object.assign(here, comment);
  }
}

function commentsOf(work) {
  return work.comments.filter((comment) => comment.off !== null);
}

function commentsIn(work, mark) {
  return commentsOf(work).filter((comment) => mark.comments.includes(comment.id));
}

// Returns the score that a mark comes to, or null if it gives none.
function scoreOf(work, mark) {
  const comments = commentsIn(work, mark);
  if (mark.score === null && !comments.length) return null;
  const off = comments.reduce((sum, comment) => sum + comment.off, 0);
  return rounded(Math.max(0, (mark.score ?? work.outOf) - off));
}

function wordsOf(work, mark) {
  return [...commentsIn(work, mark).map((comment) => comment.text), mark.note].filter(Boolean);
}

// Returns an answer's key among the marks. A mark holds only for the answer that was marked, by whichever name its
// student was known then.
function keyOf(answer, marks) {
  const keys = answer.known_as.map((name) => `${answer.version} ${name}`);
  return keys.find((key) => key in marks) ?? keys[0];
}

function markInThisBrowser(question, answer) {
  const { marks } = workOn(question);
  return marks[keyOf(answer, marks)];
}

// Returns this browser's mark on an answer, unless the folder has it already.
function newMarkOn(question, answer) {
  const mark = markInThisBrowser(question, answer);
  const isInTheFolder = mark && answer.marks.some((given) => isMine(given) && given.marked >= mark.marked);
  return isInTheFolder ? undefined : mark;
}

// Returns the folder's marks that count, less those that a new mark takes the place of.
function givenInTheFolder(question, answer) {
  const mine = newMarkOn(question, answer);
  const isReplaced = (given) => mine && (isMine(given) || mine.continues.includes(given.id));
  return answer.marks.filter((given) => given.stands && !isReplaced(given));
}

// Returns the first of these marks that gives a score, with the words of those that do not differ from it.
function merged(work, marks) {
  const first = marks.find((mark) => scoreOf(work, mark) !== null) ?? marks[0] ?? emptyMark();
  const agreeing = marks.filter((mark) => [null, scoreOf(work, first)].includes(scoreOf(work, mark)));
  const said = wordsOf(work, first);
  const more = agreeing.flatMap((mark) => wordsOf(work, mark)).filter((words) => !said.includes(words));
  return { comments: first.comments, score: first.score, note: [first.note, ...new Set(more)].join(" ").trim() };
}

function markOn(question, answer) {
  const marks = [newMarkOn(question, answer), ...givenInTheFolder(question, answer)];
  return merged(workOn(question), marks.filter(Boolean));
}

function scoreOn(question, answer) {
  return scoreOf(workOn(question), markOn(question, answer));
}

// Changes the mark on an answer. It goes on from what the page shows, and takes the place of that.
function changeMark(question, answer, changes) {
  const { marks } = workOn(question);
  const mark = { ...markOn(question, answer), ...changes, marked: now(), continues: idsOf(answer.marks) };
  marks[keyOf(answer, marks)] = mark;
}

// Says whether someone else gave another score, and neither marker has seen the other's.
function isDisputed(question, answer) {
  if (!newMarkOn(question, answer)) return false;
  const agreeing = [null, scoreOn(question, answer)];
  return givenInTheFolder(question, answer).some((given) => !agreeing.includes(scoreOf(workOn(question), given)));
}

function needsAMark(question, answer) {
  return scoreOn(question, answer) === null || isDisputed(question, answer);
}

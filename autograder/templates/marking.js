// The marking page: shows one answer at a time, and turns keys and clicks into marks.
const KEYS = "123456789qwertyuiop";
const $ = (id) => document.getElementById(id);
let question, answer, work, draft;
let isKept = true;
let lastSaved = "";

const toGo = (question) => question.answers.filter((answer) => needsAMark(question, answer));
const emptyAnswers = () => toGo(question).filter((answer) => !answer.text && !verdict(question, answer));
const appliedIds = () => markOn(question, answer)?.comments ?? [];

function showQuestion() {
  question = questions[state.question] ?? questions[0];
  work = workOn(question);
  $("question").selectedIndex = questions.indexOf(question);
  $("prompt").innerHTML = question.prompt;
  $("solution").innerHTML = question.solution;
  $("model").hidden = !question.solution;
  $("count").textContent = $("bar").max = question.answers.length;
  $("hide").checked = state.hidesNames;
  $("marker").value = state.name;
  showComments();
  showAnswer(work.position);
}

function showAnswer(position) {
  work.position = Math.max(0, Math.min(question.answers.length - 1, position));
  answer = question.answers[work.position];
  $("position").value = work.position + 1;
  $("answer").innerHTML = answer.text ? answer.html : "<p><em>Left empty.</em></p>";
  $("answer").classList.toggle("warning", answer.text === notLocated);
  $("answer").querySelectorAll(".plotly[data-name]").forEach(drawFigure);
  $("typed").textContent = answer.text;
  $("own-score").value = markOn(question, answer)?.score ?? "";
  $("note").value = markOn(question, answer)?.note ?? "";
  update();
}

function drawFigure(place) {
  const { data, layout } = JSON.parse(answer.figures[place.dataset.name]);
  place.replaceChildren();
  Plotly.newPlot(place, data, { ...layout, width: undefined }, { staticPlot: true, responsive: true });
}

function update() {
  const [mine, given] = [verdict(question, answer), givenBySheets(question, answer)];
  const ids = answer.ids.filter((id) => !answer.who.includes(id));
  $("who").textContent = state.hidesNames ? "" : [answer.who, ...ids].join(" · ");
  $("score").textContent = mine || given[0] ? `${rounded((mine ?? given[0]).score)} of ${question.outOf}` : "Not marked";
  const said = given.map(({ name, score, reason }) => `${name || "A sheet"} gave it ${rounded(score)}. ${reason}`);
  $("given").textContent = said.join("\n");
  $("dispute").hidden = !isDisputed(question, answer);
  $("empty").textContent = `Give 0 to the ${emptyAnswers().length} left empty`;
  $("empty").hidden = !emptyAnswers().length;
  for (const box of $("comments").querySelectorAll("[type=checkbox]")) box.checked = appliedIds().includes(+box.value);
  showProgress();
  isKept = keep();
  $("no-room").hidden = isKept;
}

function showProgress() {
  const left = questions.map((each) => toGo(each).length);
  const [here, inAll] = [left[questions.indexOf(question)], left.reduce((sum, count) => sum + count)];
  $("bar").value = question.answers.length - here;
  const ofThis = here ? `${$("bar").value} marked, ${here} to go` : "This question is marked";
  const ofOthers = inAll > here ? `. Other questions have ${inAll - here} to go` : "";
  $("progress").textContent = inAll ? ofThis + ofOthers : "All marked";
}

function mark(changes) {
  change(question, answer, changes);
  update();
}

function toggle({ id }) {
  const others = appliedIds().filter((each) => each !== id);
  mark({ comments: appliedIds().includes(id) ? others : [...others, id] });
}

// Takes 0.5 and 0,5. Anything else, or too much, is refused, and the field goes back to what it was.
function pointsIn(field, typed, before) {
  const isPossible = /^(\d*[.,]?\d+|\d+[.,]|)$/.test(typed) && Number(typed.replace(",", ".")) <= question.outOf;
  const points = !isPossible ? before : typed ? rounded(Number(typed.replace(",", "."))) : null;
  $("refused").textContent = isPossible ? "" : `“${field.value}” was not taken. Give points from 0 to ${question.outOf}.`;
  field.value = points ?? "";
  return points;
}

function showComments() {
  $("comments").replaceChildren(...work.comments.map(rowFor));
}

function rowFor(comment, position) {
  const row = $("comment").content.firstElementChild.cloneNode(true);
  const [box, off, text] = row.querySelectorAll("input");
  const edit = (changes) => {
    Object.assign(comment, changes, { edited: now() });
    update();
  };
  row.querySelector("kbd").textContent = KEYS[position] ?? "click";
  [box.value, off.value, text.value] = [comment.id, comment.off ?? "", comment.text];
  box.onchange = () => toggle(comment);
  off.onchange = () => edit({ off: pointsIn(off, off.value.trim().replace(/^[-−–]\s*/, ""), comment.off) });
  text.oninput = () => edit({ text: text.value });
  row.querySelector("button").onclick = () => confirmAndDelete(comment);
  row.addEventListener("focusout", (event) => comment === draft && !row.contains(event.relatedTarget) && endDraft());
  return row;
}

function confirmAndDelete(comment) {
  const users = question.answers.filter((each) => markOn(question, each)?.comments.includes(comment.id));
  if (users.length && !confirm(`Delete this comment, and take it off its answers (${users.length})?`)) return;
  draft = null;
  deleteComment(work, comment);
  showComments();
  update();
}

// A new comment is applied once the marker leaves it with words or points in it.
function beginDraft() {
  draft = { id: Math.max(-1, ...work.comments.map(({ id }) => id)) + 1, text: "", off: null, edited: now() };
  const row = $("comments").appendChild(rowFor(draft, work.comments.push(draft) - 1));
  row.querySelector(".points").focus();
}

function endDraft() {
  const [comment, wasRefused] = [draft, draft.off === null && $("refused").textContent];
  draft = null;
  if (!comment.text.trim() && comment.off === null) confirmAndDelete(comment);
  else if (!wasRefused) toggle(comment);
}

function showNext(isWanted) {
  const { answers } = question;
  const next = [...answers.slice(work.position + 1), ...answers].find(isWanted);
  if (next) showAnswer(answers.indexOf(next));
}

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();

function isFound({ who, ids, student, text }) {
  const all = plain([who, ...ids, student, text].join(" "));
  const words = plain($("search").value).split(/[\s,]+/);
  return words.every((word) => all.includes(word));
}

function saveSheet() {
  const rows = rowsOfTheSheet();
  $("saving").hidden = false;
  $("next-step").hidden = !rows.length;
  $("saved").textContent = "This browser has no marks to save.";
  if (!rows.length) return;
  lastSaved = JSON.stringify(rows);
  const href = URL.createObjectURL(new Blob([asCsv(rows)], { type: "text/csv" }));
  const name = `marks_${state.marker}_${now().replace(/\D/g, "").slice(2, 14)}.csv`; // so that it replaces no file
  Object.assign(document.createElement("a"), { href, download: name }).click();
  $("saved").textContent = `Your downloads now hold ${name}. Marks in it: ${rows.filter((row) => row.score !== "").length}.`;
  $("command").textContent = `${command} --adjust ${name}`;
}

const actions = {
  ArrowLeft: () => showAnswer(work.position - 1),
  ArrowRight: () => showAnswer(work.position + 1),
  Enter: () => showNext((each) => needsAMark(question, each)),
  n: beginDraft,
  "/": () => $("search").select(),
};

function keyInAField({ key, target }) {
  if (key === "Escape" && draft) confirmAndDelete(draft);
  else if (key === "Enter" && target === $("search") && question.answers.filter(isFound).length > 1) showNext(isFound);
  else if (key === "Enter" || key === "Escape") target.blur();
}

document.onkeydown = (event) => {
  const isComposing = event.isComposing || event.keyCode === 229; // Safari tells only by the code
  if (event.ctrlKey || event.metaKey || event.altKey || isComposing) return;
  if (event.target.matches("input:not([type=checkbox])")) return keyInAField(event);
  if (event.key === "Enter" && event.target.matches("button, summary")) return;
  const comment = work.comments[[...KEYS].indexOf(event.key)];
  const action = comment ? () => toggle(comment) : actions[event.key];
  if (!action) return;
  event.preventDefault();
  $("refused").textContent = "";
  action();
};
// After a click the keys go on marking, and Enter does not press the same button again.
document.onclick = (event) => event.detail && event.target.closest("button, summary")?.blur();

$("previous").onclick = actions.ArrowLeft;
$("next").onclick = actions.ArrowRight;
$("unmarked").onclick = actions.Enter;
$("add").onclick = beginDraft;
$("save").onclick = saveSheet;
$("mine").onclick = () => mark({});
$("theirs").onclick = () => {
  change(question, answer, { comments: [], score: null, note: "" });
  showAnswer(work.position);
};
$("position").onchange = () => showAnswer(Math.round($("position").value) - 1);
$("search").oninput = () => {
  $("found").textContent = $("search").value.trim() && `${question.answers.filter(isFound).length} found`;
  if (!isFound(answer)) showNext(isFound);
};
$("question").onchange = () => {
  state.question = $("question").selectedIndex;
  $("question").blur();
  showQuestion();
};
$("hide").onchange = $("marker").oninput = () => {
  Object.assign(state, { hidesNames: $("hide").checked, name: $("marker").value.trim() });
  update();
};
$("empty").onclick = () => {
  for (const empty of emptyAnswers()) change(question, empty, { score: 0, note: "No answer." });
  showAnswer(work.position);
};
$("own-score").onchange = ({ target }) => {
  mark({ score: pointsIn(target, target.value.trim(), markOn(question, answer)?.score ?? null) });
};
$("note").oninput = () => mark({ note: $("note").value });
window.onerror = (message) => {
  $("problem").textContent = `Something failed, so marks may not be kept. Save the sheet now. ${message}`;
  $("problem").hidden = false;
};
window.onbeforeunload = (event) => {
  document.activeElement.blur(); // which takes the points that were being typed
  if (!isKept && JSON.stringify(rowsOfTheSheet()) !== lastSaved) event.preventDefault();
};
window.onfocus = () => {
  if (!isKept || !wasChangedInAnotherTab()) return;
  load();
  showQuestion();
};

$("question").append(...questions.map(({ title }) => new Option(title)));
load();
showQuestion();

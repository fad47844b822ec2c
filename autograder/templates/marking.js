const KEYS = "123456789qwertyuiop";
const NO_ANSWER = 1; // the position of that comment
const $ = (id) => document.getElementById(id);
const { course, command, questions, notLocated } = JSON.parse($("data").textContent);
const storageKey = `gdlab marks ${course}`;
let state, question, answer, work;

function load() {
  state = JSON.parse(localStorage.getItem(storageKey)) ?? { question: 0, hidesNames: false, sheets: {}, work: {} };
}

// Marks hold only while the question is worth the same, and the answer is the one that was marked.
function workOn({ name, outOf }) {
  const comments = [
    { text: "Correct.", off: 0 },
    { text: "No answer.", off: outOf },
  ];
  return (state.work[`${name} ${outOf}`] ??= { comments, marks: {}, position: 0 });
}

function keyOf({ known_as, version }, marks) {
  const keys = known_as.map((name) => `${version} ${name}`);
  return keys.find((key) => key in marks) ?? keys[0];
}

const markOf = (answer) => (work.marks[keyOf(answer, work.marks)] ??= { comments: [], score: null, note: "" });
const rounded = (points) => Math.round(points * 100) / 100;

// What this browser gave the answer, if anything.
function verdict(question, answer) {
  const { comments, marks } = workOn(question);
  const mark = marks[keyOf(answer, marks)];
  if (!mark || (mark.score === null && !mark.comments.length)) return null;
  const applied = comments.filter((_, position) => mark.comments.includes(position));
  const score = mark.score ?? applied.reduce((left, comment) => left - comment.off, question.outOf);
  const reason = [...applied.map((comment) => comment.text), mark.note].join(" ").trim();
  return { score: rounded(Math.min(question.outOf, Math.max(0, score))), reason };
}

const isUnmarked = (answer) => !answer.given && !verdict(question, answer);
const emptyAnswers = () => question.answers.filter((answer) => !answer.text && isUnmarked(answer));

function showQuestion() {
  question = questions[state.question] ?? questions[0];
  work = workOn(question);
  $("question").selectedIndex = questions.indexOf(question);
  $("prompt").innerHTML = question.prompt;
  $("solution").innerHTML = question.solution;
  $("model").hidden = !question.solution;
  $("count").textContent = $("bar").max = question.answers.length;
  $("hide").checked = state.hidesNames;
  $("comments").replaceChildren(...work.comments.map(rowFor));
  showAnswer(work.position);
}

function rowFor(comment, position) {
  const row = $("comment").content.firstElementChild.cloneNode(true);
  const [box, off, text] = row.querySelectorAll("input");
  row.querySelector("kbd").textContent = KEYS[position] ?? "click";
  [off.value, text.value] = [comment.off, comment.text];
  box.onchange = () => toggle(position);
  off.oninput = text.oninput = () => {
    Object.assign(comment, { off: Number(off.value), text: text.value });
    update();
  };
  return row;
}

function showAnswer(position) {
  work.position = Math.max(0, Math.min(question.answers.length - 1, position));
  answer = question.answers[work.position];
  $("position").value = work.position + 1;
  $("answer").innerHTML = answer.html || "<p><em>Left empty.</em></p>";
  $("typed").textContent = answer.text;
  $("own-score").max = question.outOf;
  $("answer").className = answer.text === notLocated ? "warning" : "";
  $("own-score").value = markOf(answer).score ?? "";
  $("note").value = markOf(answer).note;
  update();
}

function update() {
  const mine = verdict(question, answer);
  const { given } = answer;
  const left = question.answers.filter(isUnmarked).length;
  $("who").textContent = state.hidesNames ? "" : answer.who;
  $("score").textContent = mine || given ? `${rounded((mine ?? given).score)} of ${question.outOf}` : "Not marked";
  $("given").textContent = given ? `A sheet gave it ${rounded(given.score)}. ${given.reason}` : "";
  $("bar").value = question.answers.length - left;
  $("progress").textContent = left ? `${$("bar").value} marked, ${left} to go` : "All marked";
  $("empty").textContent = `Give 0 to the ${emptyAnswers().length} left empty`;
  $("empty").hidden = !emptyAnswers().length;
  $("comments")
    .querySelectorAll("[type=checkbox]")
    .forEach((box, position) => (box.checked = markOf(answer).comments.includes(position)));
  localStorage.setItem(storageKey, JSON.stringify(state));
}

function toggle(position) {
  const mark = markOf(answer);
  const others = mark.comments.filter((each) => each !== position);
  mark.comments = others.length < mark.comments.length ? others : [...others, position];
  update();
}

function addComment() {
  const position = work.comments.push({ text: "", off: 0 }) - 1;
  const row = $("comments").appendChild(rowFor(work.comments[position], position));
  toggle(position);
  row.querySelector("[type=number]").select();
}

function showNextUnmarked() {
  const { answers } = question;
  const next = [...answers.slice(work.position + 1), ...answers].find(isUnmarked);
  if (next) showAnswer(answers.indexOf(next));
}

// A spreadsheet would run a cell that starts like a formula.
const asCell = (value) => `"${String(value).replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;

function saveSheet() {
  const [rows, keys] = [[], new Set()];
  for (const question of questions) {
    for (const answer of question.answers) {
      const mine = verdict(question, answer);
      if (!mine) continue;
      keys.add(`${question.name} ${keyOf(answer, workOn(question).marks)}`);
      const reason = /^[\d.,+-]+$/.test(mine.reason) ? `(${mine.reason})` : mine.reason; // gdlab refuses a bare number
      rows.push([answer.student, question.name, mine.score, reason, question.outOf, answer.version].map(asCell));
    }
  }
  const text = ["\ufeffstudent,question,score,reason,out_of,version", ...rows, ""].join("\r\n");
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  const name = `marks_${new Date().toISOString().replace(/\D/g, "").slice(2, 14)}.csv`; // so that it replaces no file
  Object.assign(document.createElement("a"), { href, download: name }).click();
  $("saved").textContent = `Your downloads now hold ${name}, with ${rows.length} marks.`;
  const without = (line, older) => line.replace(new RegExp(` --adjust[ =]\\S*${older}`), "");
  const replaced = Object.keys(state.sheets).filter((older) => state.sheets[older].every((key) => keys.has(key)));
  $("command").textContent = `${replaced.reduce(without, command)} --adjust ${name}`;
  state.sheets[name] = [...keys];
  $("saving").hidden = false;
  update();
}

const actions = {
  ArrowLeft: () => showAnswer(work.position - 1),
  ArrowRight: () => showAnswer(work.position + 1),
  Enter: showNextUnmarked,
  n: addComment,
};

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("[type=text], [type=number]")) {
    if (event.key === "Enter" || event.key === "Escape") event.target.blur();
    return;
  }
  if (event.key === "Enter" && event.target.matches("button, summary")) return;
  const position = [...KEYS].indexOf(event.key);
  const action = work.comments[position] ? () => toggle(position) : actions[event.key];
  if (action) event.preventDefault();
  action?.();
};
// After a click the keys go on marking, and Enter does not press the same button again.
document.onclick = (event) => event.detail && event.target.closest("button, summary")?.blur();

$("previous").onclick = actions.ArrowLeft;
$("next").onclick = actions.ArrowRight;
$("unmarked").onclick = showNextUnmarked;
$("add").onclick = addComment;
$("save").onclick = saveSheet;
$("position").onchange = () => showAnswer(Math.round($("position").value) - 1);
$("question").onchange = () => {
  state.question = $("question").selectedIndex;
  $("question").blur();
  showQuestion();
};
$("hide").onchange = () => {
  state.hidesNames = $("hide").checked;
  update();
};
$("empty").onclick = () => {
  for (const empty of emptyAnswers()) markOf(empty).comments = [NO_ANSWER];
  update();
};
$("own-score").oninput = $("note").oninput = () => {
  const score = $("own-score").reportValidity() ? $("own-score").value : "";
  Object.assign(markOf(answer), { score: score === "" ? null : Number(score), note: $("note").value });
  update();
};
window.onerror = (message) => {
  $("problem").textContent = `Something failed, so marks may not be kept. Save the sheet now. ${message}`;
  $("problem").hidden = false;
};
// Another tab may have marked meanwhile.
window.onfocus = () => {
  if (localStorage.getItem(storageKey) === JSON.stringify(state)) return;
  load();
  showQuestion();
};

$("question").append(...questions.map(({ title }) => new Option(title)));
load();
showQuestion();

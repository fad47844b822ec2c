// The marking page: shows one answer at a time, with the comments that can be applied to it.
const COMMENT_KEYS = [..."123456789qwertyuiop"];
const POINTS = /^(\d*[.,]?\d+|\d+[.,])$/; // such as 0.5 and 0,5
const $ = (id) => document.getElementById(id);
let question, answer, work; // those that are shown
let draft; // a new comment that is still being typed
let isKept = true; // the browser had room for the last change

function answersToMark(question) {
  return question.answers.filter((answer) => needsAMark(question, answer));
}

function emptyAnswersToMark() {
  return answersToMark(question).filter((answer) => !answer.text && !verdictOn(question, answer));
}

// Returns the mark on the answer that is shown, which is empty if it has none.
function shownMark() {
  return markOn(question, answer) ?? emptyMark();
}

function showQuestion() {
  question = questions[state.question] ?? questions[0];
  work = workOn(question);
  $("question").selectedIndex = questions.indexOf(question);
  $("prompt").innerHTML = question.prompt;
  $("solution").innerHTML = question.solution;
  $("model").hidden = !question.solution;
  $("count").textContent = question.answers.length;
  $("bar").max = question.answers.length;
  $("hide").checked = state.hidesNames;
  $("marker").value = state.name;
  showComments();
  showAnswer(work.position);
}

function showAnswer(position) {
  const last = question.answers.length - 1;
  work.position = Math.max(0, Math.min(last, position));
  answer = question.answers[work.position];
  $("position").value = work.position + 1;
  $("answer").innerHTML = answer.text ? answer.html : "<p><em>Left empty.</em></p>";
  $("answer").classList.toggle("warning", answer.text === notLocated);
  $("answer").querySelectorAll(".plotly[data-name]").forEach(drawFigure);
  $("typed").textContent = answer.text;
  $("own-score").value = shownMark().score ?? "";
  $("note").value = shownMark().note ?? "";
  update();
}

// Shows the next answer that is wanted, going round to the first after the last.
function showNext(isWanted) {
  const { answers } = question;
  const later = answers.slice(work.position + 1);
  const next = later.find(isWanted) ?? answers.find(isWanted);
  if (next) showAnswer(answers.indexOf(next));
}

function drawFigure(place) {
  const { data, layout } = JSON.parse(answer.figures[place.dataset.name]);
  place.replaceChildren();
  Plotly.newPlot(place, data, { ...layout, width: undefined }, { staticPlot: true, responsive: true });
}

// Shows all that a change to the state may have touched, and keeps the state.
function update() {
  showStudent();
  showVerdict();
  showProgress();
  isKept = keepState();
  $("no-room").hidden = isKept;
}

function showStudent() {
  const ids = answer.ids.filter((id) => !answer.who.includes(id));
  $("who").textContent = state.hidesNames ? "" : [answer.who, ...ids].join(" · ");
}

function showVerdict() {
  const given = givenBySheets(question, answer);
  const verdict = verdictOn(question, answer) ?? given[0];
  $("score").textContent = verdict ? `${rounded(verdict.score)} of ${question.outOf}` : "Not marked";
  $("given").textContent = given.map(describeGiven).join("\n");
  $("dispute").hidden = !isDisputed(question, answer);
  const applied = shownMark().comments;
  for (const box of $("comments").querySelectorAll("[type=checkbox]")) {
    box.checked = applied.includes(Number(box.value));
  }
}

function describeGiven({ name, score, reason }) {
  return `${name || "A sheet"} gave it ${rounded(score)}. ${reason}`;
}

function showProgress() {
  const empty = emptyAnswersToMark().length;
  $("empty").textContent = `Give 0 to the ${empty} left empty`;
  $("empty").hidden = empty === 0;

  const leftHere = answersToMark(question).length;
  let leftElsewhere = 0;
  for (const other of questions) {
    if (other !== question) leftElsewhere += answersToMark(other).length;
  }
  const marked = question.answers.length - leftHere;
  $("bar").value = marked;
  $("progress").textContent = describeProgress(marked, leftHere, leftElsewhere);
}

function describeProgress(marked, leftHere, leftElsewhere) {
  if (!leftHere && !leftElsewhere) return "All marked";
  const here = leftHere ? `${marked} marked, ${leftHere} to go` : "This question is marked";
  if (!leftElsewhere) return here;
  return `${here}. Other questions have ${leftElsewhere} to go`;
}

function markShownAnswer(changes) {
  changeMark(question, answer, changes);
  update();
}

// Applies a comment to the answer that is shown, or takes it back.
function toggleComment(comment) {
  const applied = shownMark().comments;
  if (applied.includes(comment.id)) {
    markShownAnswer({ comments: applied.filter((id) => id !== comment.id) });
  } else {
    markShownAnswer({ comments: [...applied, comment.id] });
  }
}

// Returns the points typed into a field, or null if it is empty. What is no number, or too much, is refused, and the
// field goes back to what it was.
function takePoints(field, typed, before) {
  const number = Number(typed.replace(",", "."));
  let points = before;
  let refusal = "";
  if (typed === "") {
    points = null;
  } else if (POINTS.test(typed) && number <= question.outOf) {
    points = rounded(number);
  } else {
    refusal = `“${field.value}” was not taken. Give points from 0 to ${question.outOf}.`;
  }
  $("refused").textContent = refusal;
  field.value = points ?? "";
  return points;
}

function showComments() {
  $("comments").replaceChildren(...work.comments.map(rowForComment));
}

// Returns the row in which a comment is applied, edited and deleted.
function rowForComment(comment, position) {
  const row = $("comment").content.firstElementChild.cloneNode(true);
  const [box, pointsField, textField] = row.querySelectorAll("input");
  row.querySelector("kbd").textContent = COMMENT_KEYS[position] ?? "click";
  box.value = comment.id;
  pointsField.value = comment.off ?? "";
  textField.value = comment.text;

  box.onchange = () => toggleComment(comment);
  pointsField.onchange = () => {
    const withoutSign = pointsField.value.trim().replace(/^[-−–]\s*/, "");
    editComment(comment, { off: takePoints(pointsField, withoutSign, comment.off) });
  };
  textField.oninput = () => editComment(comment, { text: textField.value });
  row.querySelector("button").onclick = () => confirmAndDelete(comment);
  row.addEventListener("focusout", (event) => {
    const hasLeftTheRow = !row.contains(event.relatedTarget);
    if (comment === draft && hasLeftTheRow) endDraft();
  });
  return row;
}

function editComment(comment, changes) {
  Object.assign(comment, changes, { edited: now() });
  update();
}

// Deletes a comment, after asking if any answer has it.
function confirmAndDelete(comment) {
  const hasIt = (answer) => markOn(question, answer)?.comments.includes(comment.id);
  const uses = question.answers.filter(hasIt).length;
  if (uses && !confirm(`Delete this comment, and take it off its answers (${uses})?`)) return;
  draft = null;
  deleteComment(work, comment);
  showComments();
  update();
}

// Adds an empty comment, and puts the cursor in its points.
function beginDraft() {
  const highestId = Math.max(-1, ...idsOf(work.comments));
  draft = { id: highestId + 1, text: "", off: null, edited: now() };
  work.comments.push(draft);
  const row = rowForComment(draft, work.comments.length - 1);
  $("comments").append(row);
  row.querySelector(".points").focus();
}

// Applies the new comment if the marker has left it with words or points in it, and otherwise deletes it.
function endDraft() {
  const comment = draft;
  draft = null;
  const hasPoints = comment.off !== null;
  const werePointsRefused = !hasPoints && $("refused").textContent !== "";
  if (!hasPoints && !comment.text.trim()) confirmAndDelete(comment);
  else if (!werePointsRefused) toggleComment(comment);
}

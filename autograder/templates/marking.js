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
  return answersToMark(question).filter((answer) => !answer.text && scoreOn(question, answer) === null);
}

function shownMark() {
  return markOn(question, answer);
}

function showQuestion() {
  question = questions[state.question] ?? questions[0];
  work = workOn(question);
  $("question").selectedIndex = questions.indexOf(question);
  $("prompt").innerHTML = question.prompt;
  $("solution").innerHTML = question.solution;
  $("model").hidden = !question.solution;
  $("drawn").replaceChildren(...question.drawn.map((src) => Object.assign(new Image(), { src, alt: "its figure" })));
  document.body.classList.toggle("with-figures", question.drawn.length > 0);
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
  $("note").value = shownMark().note;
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
  const given = givenInTheFolder(question, answer).filter((mark) => scoreOf(work, mark) !== null);
  const score = scoreOn(question, answer);
  $("score").textContent = score === null ? "Not marked" : `${score} of ${question.outOf}`;
  $("given").textContent = given.map(describeGiven).join("\n");
  $("dispute").hidden = !isDisputed(question, answer);
  const applied = shownMark().comments;
  for (const box of $("comments").querySelectorAll("[type=checkbox]")) {
    box.checked = applied.includes(box.value);
  }
}

function describeGiven(mark) {
  const words = isDisputed(question, answer) ? wordsOf(work, mark).join(" ") : "";
  return `${mark.name || "A sheet"} gave it ${scoreOf(work, mark)}. ${words}`;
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
  $("comments").replaceChildren(...commentsOf(work).map(rowForComment));
}

// Returns the row in which a comment is applied, edited and deleted.
function rowForComment(comment, position) {
  const row = $("comment").content.firstElementChild.cloneNode(true);
  const [box, pointsField, textField] = row.querySelectorAll("input");
  row.querySelector("kbd").textContent = COMMENT_KEYS[position] ?? "click";
  box.value = comment.id;
  pointsField.value = comment.off ?? "";
  textField.value = comment.text;

  box.onchange = () => (comment === draft ? showVerdict() : toggleComment(comment));
  pointsField.onchange = () => {
    const withoutSign = pointsField.value.trim().replace(/^[-−–]\s*/, "");
    const off = takePoints(pointsField, withoutSign, comment.off);
    editComment(comment, { off: comment === draft ? off : (off ?? 0) });
  };
  textField.oninput = () => editComment(comment, { text: textField.value });
  row.querySelector("button").onclick = () => confirmAndDelete(comment);
  row.addEventListener("focusout", (event) => {
    const hasLeftTheRow = !row.contains(event.relatedTarget);
    if (comment === draft && hasLeftTheRow) endDraft(row);
  });
  return row;
}

function editComment(comment, changes) {
  Object.assign(comment, changes, { edited: now() });
  update();
}

// Deletes a comment, after asking if any answer has it.
function confirmAndDelete(comment) {
  const hasIt = (answer) => markOn(question, answer).comments.includes(comment.id);
  const uses = question.answers.filter(hasIt).length;
  if (uses && !confirm(`Delete this comment, and take it off its answers (${uses})?`)) return;
  draft = null;
  editComment(comment, { off: null });
  showComments();
  showVerdict();
}

// Shows an empty comment, and puts the cursor in its points.
function beginDraft() {
  draft = { id: newCommentId(), text: "", off: null, edited: now() };
  const row = rowForComment(draft, commentsOf(work).length);
  $("comments").append(row);
  row.querySelector(".points").focus();
}

// Makes and applies the new comment that the marker has left, unless it is empty. One whose points were refused
// keeps its words, and the cursor goes back to its points.
function endDraft(row) {
  const comment = draft;
  if (comment.off === null && $("refused").textContent !== "") {
    setTimeout(() => row.querySelector(".points").focus());
    return;
  }
  draft = null;
  if (comment.off === null && !comment.text.trim()) {
    row.remove();
    return;
  }
  comment.off ??= 0;
  work.comments.push(comment);
  toggleComment(comment);
}

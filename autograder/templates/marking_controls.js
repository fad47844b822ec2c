// The marking page's keys, buttons and fields, and its start.
const COMPOSING_KEY_CODE = 229; // which is all that Safari tells of it
let lastSaved = ""; // the rows of the sheet that was last saved, as JSON

const ACTIONS = {
  ArrowLeft: () => showAnswer(work.position - 1),
  ArrowRight: () => showAnswer(work.position + 1),
  Enter: () => showNext((answer) => needsAMark(question, answer)),
  n: beginDraft,
  "/": () => $("search").select(),
};

// Returns the text in lower case, without accents, and with one kind of apostrophe.
function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();
}

function matchesSearch({ who, ids, student, text }) {
  const everything = plain([who, ...ids, student, text].join(" "));
  const words = plain($("search").value).split(/[\s,]+/);
  return words.every((word) => everything.includes(word));
}

function countMatches() {
  return question.answers.filter(matchesSearch).length;
}

function saveSheet() {
  const rows = rowsOfTheSheet();
  $("saving").hidden = false;
  $("next-step").hidden = rows.length === 0;
  if (rows.length === 0) {
    $("saved").textContent = "This browser has no marks to save.";
    return;
  }
  lastSaved = JSON.stringify(rows);
  const name = downloadSheet(rows);
  const scored = rows.filter((row) => row.score != null || row.comments);
  $("saved").textContent = `Your downloads now hold ${name}. Marks in it: ${scored.length}.`;
  $("command").textContent = `${command} --adjust ${name}`;
}

function onKeyInAField({ key, target }) {
  if (key === "Escape") {
    if (draft) confirmAndDelete(draft);
    else target.blur();
  } else if (key === "Enter") {
    if (target === $("search") && countMatches() > 1) showNext(matchesSearch);
    else target.blur();
  }
}

// Returns what a key does outside the fields, if it does anything.
function actionFor(key) {
  const comment = commentsOf(work)[COMMENT_KEYS.indexOf(key)];
  if (comment) return () => toggleComment(comment);
  return ACTIONS[key];
}

document.onkeydown = (event) => {
  const isAShortcut = event.ctrlKey || event.metaKey || event.altKey;
  const isComposing = event.isComposing || event.keyCode === COMPOSING_KEY_CODE;
  if (isAShortcut || isComposing) return;
  if (draft || event.target.matches("input:not([type=checkbox])")) {
    onKeyInAField(event);
    return;
  }
  const pressesAButton = event.key === "Enter" && event.target.matches("button, summary");
  const action = actionFor(event.key);
  if (pressesAButton || !action) return;
  event.preventDefault();
  $("refused").textContent = "";
  action();
};

// After a click the keys go on marking, and Enter does not press the same button again.
document.addEventListener("click", (event) => {
  const isByMouse = event.detail > 0;
  if (isByMouse) event.target.closest("button, summary")?.blur();
});

$("previous").onclick = ACTIONS.ArrowLeft;
$("next").onclick = ACTIONS.ArrowRight;
$("unmarked").onclick = ACTIONS.Enter;
$("add").onclick = beginDraft;
$("save").onclick = saveSheet;
$("mine").onclick = () => markShownAnswer({}); // given again, it replaces the other's
$("theirs").onclick = () => {
  changeMark(question, answer, merged(work, givenInTheFolder(question, answer)));
  showAnswer(work.position);
};
$("empty").onclick = () => {
  for (const empty of emptyAnswersToMark()) changeMark(question, empty, { score: 0, note: "No answer." });
  showAnswer(work.position);
};

$("position").onchange = () => showAnswer(Math.round($("position").value) - 1);
$("search").oninput = () => {
  const isSearching = $("search").value.trim() !== "";
  $("found").textContent = isSearching ? `${countMatches()} found` : "";
  if (!matchesSearch(answer)) showNext(matchesSearch);
};
$("question").onchange = () => {
  state.question = $("question").selectedIndex;
  $("question").blur();
  showQuestion();
};
$("own-score").onchange = () => {
  const field = $("own-score");
  const before = shownMark().score;
  markShownAnswer({ score: takePoints(field, field.value.trim(), before) });
};
$("note").oninput = () => markShownAnswer({ note: $("note").value });

function takePreferences() {
  state.hidesNames = $("hide").checked;
  state.name = $("marker").value.trim();
  update();
}
$("hide").onchange = takePreferences;
$("marker").oninput = takePreferences;

window.onerror = (message) => {
  $("problem").textContent = `Something failed, so marks may not be kept. Save the sheet now. ${message}`;
  $("problem").hidden = false;
};
window.onbeforeunload = (event) => {
  document.activeElement.blur(); // which takes the points that were being typed
  const wouldLoseMarks = !isKept && JSON.stringify(rowsOfTheSheet()) !== lastSaved;
  if (wouldLoseMarks) event.preventDefault();
};
window.onfocus = () => {
  if (isKept && wasChangedInAnotherTab()) {
    loadState();
    showQuestion();
  }
};

for (const { title } of questions) $("question").append(new Option(title));
loadState();
showQuestion();
if (!state.name) $("marker").focus();

// Takes over the marks that the pages of earlier versions left in this browser.

// Returns the work of 0.4.0 on a question, as 0.5.0 kept it.
function workOf0_4(question) {
  const oldState = JSON.parse(localStorage.getItem(`gdlab marks ${course}`));
  const old = oldState?.work[`${question.name} ${question.outOf}`];
  if (!old) return null;

  const comments = old.comments.map((comment, id) => ({ ...comment, id, off: Math.abs(comment.off), edited: "" }));
  const work = { outOf: question.outOf, comments, marks: {}, position: old.position };
  for (const answer of question.answers) {
    const mark = old.marks[keyOf({ ...answer, version: answer.old_version }, old.marks)];
    const score = mark ? (mark.score ?? scoreOf(work, mark)) : null;
    if (score === null) continue;
    const savedCopies = answer.marks.filter((given) => !given.marker && rounded(given.score) === score);
    work.marks[keyOf(answer, {})] = { ...mark, marked: now(), replaces: idsOf(savedCopies) };
  }
  return work;
}

// The page of 0.5.0 numbered its comments, let a typed score beat them, and saved only what they came to.
function updateFrom0_5(question, work) {
  for (const comment of work.comments) comment.off ??= 0;
  for (const answer of question.answers) {
    const mark = markInThisBrowser(question, answer);
    const saved = answer.marks.find(isMine);
    if (!mark) continue;
    const agreeing = answer.marks.filter((given) => given.marker && given.score === (mark.score ?? scoreOf(work, mark)));
    mark.replaces = mark.replaces.filter((id) => !idsOf(agreeing).includes(id)); // whose words stood beside its own
    if (!saved) continue;
    const lastChanged = [mark.marked, ...commentsIn(work, mark).map((comment) => comment.edited)].sort().at(-1);
    const isOverruled = !saved.stands && saved.marked >= mark.marked;
    if (isOverruled || saved.marked > lastChanged) delete work.marks[keyOf(answer, work.marks)];
  }

  const usual = newWork(work).comments;
  const newIds = new Map();
  for (const { id, text, off } of work.comments) {
    const same = usual.find((comment) => comment.text === text && comment.off === off);
    newIds.set(id, same?.id ?? `c2${String(id).padStart(3, "0")}${state.marker}`);
  }
  for (const mark of Object.values(work.marks)) {
    if (mark.score !== null) Object.assign(mark, { note: wordsOf(work, mark).join(" "), comments: [] });
    const comments = mark.comments.map((id) => newIds.get(id));
    Object.assign(mark, { comments, marked: now(), continues: mark.replaces });
  }
  const own = work.comments.map((comment) => ({ ...comment, id: newIds.get(comment.id), edited: now() }));
  work.comments = [...usual, ...own.filter((comment) => !idsOf(usual).includes(comment.id))];
  work.sharesComments = true;
}

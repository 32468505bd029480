// The marking page. An entry is one answer, with every student who gave it, or one student.
import { call, inTurn, link } from "./server.js";

const STUDENTS = "students";
const COMMENT_KEYS = "qwert";
const TYPING_PAUSE = 800;
const $ = (id) => document.getElementById(id);

let questions = {}, queues = {}, tab, entry;
let editingItems = false, cameFrom, typingTimer, failures = 0, edits = 0;
const undoStack = [];
const answers = new Map(); // rendered, by question, student and work

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function toggleButton(pressed, onclick, key, ...children) {
  const button = element("button", { onclick, ariaPressed: String(pressed) }, ...children);
  if (key) button.prepend(element("kbd", {}, key));
  return button;
}

function say(id, text) {
  $(id).textContent = text;
  $(id).hidden = !text;
}

const entryOf = (name, student) => queues[name]?.find((each) => each.members.some((m) => m.student === student));
const count = (entries) => entries.reduce((sum, each) => sum + each.members.length, 0);
const isTyping = () => document.activeElement.matches("input, textarea");
const lines = (comment) => comment.split("\n").filter(Boolean);

function score(each) {
  if (each.points !== "" || !each.items.length) return each.points;
  const { items, most } = questions[tab];
  const sum = items.filter((item) => each.items.includes(item.id)).reduce((total, item) => total + item.points, 0);
  return String(+Math.min(Math.max(sum, 0), most).toFixed(5));
}

// Loading and saving

async function load(name = tab, student = entry?.members[0].student, isStillWanted = () => true) {
  const reply = await call("class");
  if (!isStillWanted()) return;
  ({ questions, queues } = reply);
  link.stamp = String(reply.before);
  name = queues[name] ? name : Object.keys(queues).find((each) => queues[each].some((e) => !e.done));
  await open(name ?? Object.keys(queues)[0], student);
}

// After a failure the page shows what the gradebook really holds, so later writes are dropped.
function write(job, name = tab, student = entry?.members[0].student) {
  const failuresBefore = failures;
  const edit = ++edits;
  $("saved").textContent = "Saving…";
  return inTurn(async () => {
    if (failures !== failuresBefore) return;
    try {
      await job();
      if (edit === edits) $("saved").textContent = "Saved";
    } catch (error) {
      $("saved").textContent = "Not saved";
      say(link.isLost ? "problem" : "error", error.message);
      document.activeElement.blur();
      await load(name, student).catch(() => {});
      failures++;
    }
  });
}

async function send(name, change) {
  const { members } = await call("mark", change);
  const top = undoStack.at(-1), who = (list) => list.map((member) => member.student).join();
  const continues = top?.open && top.question === change.question && who(top.members) === who(members);
  if (continues) members.forEach((member, i) => (top.members[i].version = member.version));
  else undoStack.push({ name, question: change.question, members, open: name !== STUDENTS });
  return members;
}

function mark(changes) {
  if (tab === STUDENTS || !entry || link.isLost) return;
  clearTimeout(typingTimer);
  const marked = Object.assign(entry, changes, { warning: "" }), question = tab;
  const { points, items, comment } = marked;
  marked.done = score(marked) !== "";
  marked.revision ||= 1e9 + edits; // keeps the reused comments in order of first use
  say("error", "");
  if (!marked.done) say("finished", "");
  write(async () => {
    const members = await send(question, { question, members: marked.members, points, items, comment });
    members.forEach((member, i) => (marked.members[i].version = member.version));
    if (!queues[question].includes(marked)) await load(); // the page was reloaded meanwhile
  });
  drawMark();
  drawProgress();
}

function saveTyped() {
  if (tab === STUDENTS || !entry) return;
  const points = $("points").value.trim(), comment = $("comment").value.trim();
  if (points !== score(entry)) mark({ points, comment, items: points ? entry.items : [] });
  else if (comment !== entry.comment) mark({ comment });
}

function decide(form, points, comment) {
  const { question, version } = form.dataset, { student } = entry.members[0];
  say("error", "");
  if (points && form.dataset.needsReason && !comment.trim() && !isNaN(points.replace(",", "."))) {
    say("error", "Type a reason for this score. The student will see it.");
    return form.comment.focus();
  }
  document.activeElement.blur();
  write(async () => {
    await send(STUDENTS, { question, members: [{ student, version }], points, comment });
    await load();
  });
}

function undo() {
  say("error", "");
  write(async () => {
    const step = undoStack.pop();
    if (!step) return say("error", "There is nothing to undo.");
    if (step.itemsChange) return call("items", step.itemsChange).then(() => load(step.name));
    const { members } = await call("mark", step);
    for (const { student, version } of members) {
      const earlier = undoStack.filter((each) => each.question === step.question).flatMap((each) => each.members);
      Object.assign(earlier.findLast((each) => each.student === student) ?? {}, { version });
    }
    await load(step.name, members[0].student);
  });
}

async function poll() {
  try {
    const { before, problem } = await call("status"), editsBefore = edits;
    say("problem", problem && `Your marks here are saved, but the files in the folder are behind.\n${problem}`);
    const isIdle = () => edits === editsBefore && !link.pending && !isTyping() && !editingItems;
    const place = entry;
    if (String(before) !== link.stamp && isIdle()) await load(tab, undefined, () => isIdle() && entry === place);
  } catch (error) {
    say("problem", error.message);
  }
  setTimeout(poll, 1000);
}

// Moving about

function shown() {
  const filter = $("filter").value, words = $("search").value.trim().toLowerCase();
  const passes = { all: () => true, todo: (each) => !each.done, done: (each) => each.done }[filter] ?? ((each) => each.items.includes(+filter));
  const text = (each) => [each.text, each.comment, ...each.members.flatMap((m) => [m.name, m.student])].join(" ").toLowerCase();
  return queues[tab].filter((each) => passes(each) && (!words || text(each).includes(words)));
}

// The entries that pass the filter, going round from the one after this.
function ahead() {
  const all = queues[tab], at = all.indexOf(entry), passing = new Set(shown());
  return [...all.slice(at + 1), ...all.slice(0, Math.max(at, 0))].filter((each) => passing.has(each));
}

function nextToDo() {
  const next = ahead().find((each) => !each.done) ?? (shown().every((each) => each.done) && $("filter").value !== "all" && ahead()[0]);
  if (next) return show(next);
  if (entry && !entry.done) return;
  const other = Object.keys(queues).find((name) => name !== tab && queues[name].some((each) => !each.done));
  if (other && !$("finished").hidden) return switchTo(other);
  say("finished", other ? "Nothing is left to do here. Press Enter to go on." : "Nothing is left to do here. The files in the folder follow your marks.");
}

function switchTo(name, student) {
  saveTyped();
  return name === STUDENTS ? inTurn(() => load(name, student ?? null)) : open(name, student);
}

function open(name, student) {
  const question = questions[name], filter = name === tab ? $("filter").value : "all";
  if (name !== tab) [$("search").value, editingItems] = ["", false];
  tab = name;
  document.body.classList.toggle("students", !question);
  const options = [["All", "all"], ["To do", "todo"], ["Done", "done"], ...(question?.items ?? []).map((item, i) => [`With item ${i + 1}`, item.id])];
  $("filter").replaceChildren(...options.map(([text, value]) => new Option(text, value, false, String(value) === filter)));
  if (question) {
    for (const id of ["prompt", "model", "guidance", "most"]) $(id).innerHTML = question[id];
    $("model-answer").hidden = !question.model;
  }
  return show(entryOf(name, student) ?? shown().find((each) => !each.done) ?? shown()[0]);
}

function fetchAnswer(each) {
  const { student } = each.members[0], key = `${tab} ${student} ${each.text}`;
  if (!answers.has(key)) {
    if (answers.size > 50) answers.delete(answers.keys().next().value);
    const reply = call(`answer?${new URLSearchParams({ student, number: questions[tab].number })}`);
    answers.set(key, reply);
    reply.catch(() => answers.delete(key));
  }
  return answers.get(key);
}

async function show(next) {
  const moved = next?.members[0].student !== entry?.members[0].student || $("work").dataset.tab !== tab;
  entry = next;
  document.body.classList.toggle("empty", !entry);
  if (moved) {
    if (undoStack.length) inTurn(() => undoStack.length && (undoStack.at(-1).open = false));
    say("finished", entry ? "" : "Nothing matches.");
    for (const id of ["work", "panel"]) $(id).replaceChildren();
  }
  drawProgress();
  if (!entry) return;
  drawWho();
  if (tab !== STUDENTS) drawMark(true);
  const { student } = entry.members[0];
  const reply = await (tab === STUDENTS ? call(`student?${new URLSearchParams({ student })}`) : fetchAnswer(entry));
  if (entry !== next) return;
  Object.assign($("work"), { innerHTML: reply.html, className: tab === STUDENTS ? "" : "prose" }).dataset.tab = tab;
  if (moved) $("reading").scrollTop = 0;
  if (tab === STUDENTS) return drawPanel(reply.panel);
  const following = ahead();
  [following[0], ...following.filter((each) => !each.done).slice(0, 3)].filter(Boolean).forEach(fetchAnswer);
}

// Drawing

function drawProgress() {
  const tabs = Object.entries(queues).map(([name, entries]) => {
    const left = count(entries.filter((each) => !each.done));
    const title = name === STUDENTS ? "Students" : `Question ${questions[name].number}`;
    return toggleButton(name === tab, () => switchTo(name), "", title, " ", element("span", { className: left ? "soft" : "good" }, left ? `${left} to do` : "✓"));
  });
  $("tabs").replaceChildren(...tabs);
  Object.assign($("progress"), { max: count(queues[tab]) || 1, value: count(queues[tab].filter((each) => each.done)) });
  const passing = shown(), at = passing.indexOf(entry);
  $("place").textContent = at < 0 ? `${passing.length} match` : `${at + 1} of ${passing.length}`;
}

function drawWho() {
  const named = document.body.classList.contains("names"), { members } = entry;
  const names = members.slice(0, 12).map((member) => (named ? `\u2068${member.name}\u2069` : `Student ${member.number}`)).join(", ");
  const group = `${members.length} students gave this answer, and one mark covers them all`;
  $("who").textContent = members.length === 1 ? names : named ? `${group}: ${names}${members.length > 12 ? ", …" : ""}` : group;
}

function drawMark(isNewEntry = false) {
  if (isNewEntry || document.activeElement !== $("points")) $("points").value = score(entry);
  if (isNewEntry || document.activeElement !== $("comment")) $("comment").value = entry.comment;
  $("warning").hidden = !entry.warning;
  $("warning").firstChild.textContent = entry.warning;
  const { items } = questions[tab];
  if (editingItems && !isNewEntry) return drawComments();
  const button = (item, i) => toggleButton(entry.items.includes(item.id), () => toggleItem(i), i < 9 && i + 1,
    element("div", { innerHTML: item.html }), element("b", {}, item.points < 0 ? `−${-item.points}` : `+${item.points}`));
  $("items").replaceChildren(...(editingItems ? [itemEditor(items)] : items.map(button)));
  drawComments();
}

function itemEditor(items) {
  const rows = [...items, { id: 0, points: 1, text: "" }].map((item) => ({
    item,
    points: element("input", { type: "number", step: "any", required: true, value: item.points, ariaLabel: "Points" }),
    text: element("textarea", { rows: 1, value: item.text, ariaLabel: "Item", placeholder: item.id ? "Empty: remove this item" : "A new item" }),
  }));
  const onsubmit = (event) => {
    event.preventDefault();
    const question = tab;
    const edited = rows.map(({ item, points, text }) => ({ id: item.id, points: +points.value, text: text.value.trim() }));
    toggleItemEditor();
    write(async () => {
      const saved = await call("items", { question, old: items, new: edited.filter((item) => item.text) });
      undoStack.push({ name: question, itemsChange: { question, old: saved.items, new: items }, members: [] });
      await load();
    });
  };
  const fields = rows.map(({ points, text }) => element("div", { className: "row" }, points, text));
  return element("form", { onsubmit }, ...fields, element("button", { className: "primary" }, "Save for everyone"));
}

function usedComments() {
  const commented = queues[tab].filter((each) => each.comment).sort((a, b) => a.revision - b.revision);
  return [...new Set(commented.flatMap((each) => lines(each.comment)))];
}

// While a comment is being typed, the list narrows to those that contain its last line.
function drawComments() {
  const typed = document.activeElement === $("comment") ? $("comment").value.split("\n").at(-1).trim() : "";
  const own = lines(entry.comment), fits = (text) => !typed || (text !== typed && text.toLowerCase().includes(typed.toLowerCase()));
  const buttons = usedComments().map((text, i) => fits(text) && toggleButton(own.includes(text),
    () => toggleComment(text, typed), COMMENT_KEYS[i], element("bdi", {}, text)));
  $("comments").replaceChildren(...buttons.filter(Boolean).slice(0, 40));
}

function drawPanel(html) {
  $("panel").innerHTML = html;
  $("panel").querySelectorAll("[data-points]").forEach((button, i) => {
    button.onclick = () => decide(button.form, button.dataset.points, button.dataset.comment);
    if (i < 9) button.append(" ", element("kbd", {}, i + 1));
  });
  for (const form of $("panel").querySelectorAll("form")) {
    form.onsubmit = (event) => {
      event.preventDefault();
      decide(form, form.points.value, form.comment.value);
    };
  }
}

// Keys

function toggleItem(index) {
  const { items, most } = questions[tab], id = items[index]?.id;
  if (!items.length && index < most) mark({ points: String(index + 1) });
  if (id) mark({ points: "", items: entry.items.includes(id) ? entry.items.filter((each) => each !== id) : [...entry.items, id] });
}

function toggleComment(text, replacing) {
  const own = lines($("comment").value).filter((line) => line.trim() !== replacing);
  $("comment").value = (own.includes(text) && !replacing ? own.filter((line) => line !== text) : [...new Set([...own, text])]).join("\n");
  mark({ comment: $("comment").value });
}

function fullPoints() {
  const { items, most } = questions[tab], all = { points: "", items: items.filter((item) => item.points > 0).map((item) => item.id) };
  mark(+score(all) === most ? all : { ...all, points: String(most) });
}

function stepTab(by) {
  const names = Object.keys(queues);
  switchTo(names.at((names.indexOf(tab) + by) % names.length));
}

function toggleNames() {
  $("names").ariaPressed = String(document.body.classList.toggle("names"));
  if (entry) drawWho();
}

function toggleSubmission() {
  if (tab !== STUDENTS) cameFrom = tab;
  if (cameFrom && entry) switchTo(tab === STUDENTS ? cameFrom : STUDENTS, entry.members[0].student);
}

function toggleItemEditor() {
  editingItems = !editingItems;
  drawMark(true);
  $("items").querySelector("input")?.select();
}

const next = () => ahead().length && show(ahead()[0]), previous = () => ahead().length && show(ahead().at(-1));
const down = () => $("reading").scrollBy(0, 120), up = () => $("reading").scrollBy(0, -120);
const anywhere = {
  ArrowDown: down, ArrowUp: up,
  Enter: nextToDo, ArrowRight: next, j: next, ArrowLeft: previous, k: previous, "[": () => stepTab(-1), "]": () => stepTab(1),
  u: undo, n: toggleNames, s: toggleSubmission, "/": () => $("search").select(), "?": () => $("help").showModal(),
};
const onAnswer = {
  0: () => mark({ points: "0", items: [] }), f: fullPoints, x: () => mark({ points: "", items: [] }),
  a: () => entry.warning && mark({}), p: () => $("points").select(), c: () => $("comment").focus(), i: toggleItemEditor,
};
const onStudent = {
  p: () => $("panel").querySelector("input")?.select(),
  o: () => $("overrides") && Object.assign($("overrides"), { open: true }).querySelector("input").select(),
};

function actionFor(key) {
  if (anywhere[key] || !entry) return anywhere[key];
  const digit = /^[1-9]$/.test(key), comment = COMMENT_KEYS.indexOf(key);
  if (tab === STUDENTS) return digit ? () => $("panel").querySelectorAll("[data-points]")[key - 1]?.click() : onStudent[key];
  if (comment >= 0 && usedComments()[comment]) return () => toggleComment(usedComments()[comment]);
  return digit ? () => toggleItem(key - 1) : onAnswer[key];
}

function typingKey(event) {
  const { target, key } = event, isMark = target.matches("#points, #comment");
  if (event.isComposing || !(key === "Escape" || (key === "Enter" && !event.shiftKey))) return;
  event.preventDefault();
  if (key === "Enter" && target.form) return target.form.requestSubmit();
  if (isMark) saveTyped();
  target.blur();
  if (key === "Escape" && editingItems) toggleItemEditor();
  if (key === "Enter" && isMark && entry.done) nextToDo();
}

addEventListener("keydown", (event) => {
  if ($("help").open || !tab) return;
  if (isTyping()) return typingKey(event);
  const isAltGr = event.getModifierState("AltGraph");
  if (event.metaKey || (event.ctrlKey && !isAltGr) || (event.key === "Enter" && event.target.matches("button, a, summary"))) return;
  if ((event.altKey || event.target.matches("select")) && event.key.startsWith("Arrow")) return;
  // On some keyboards the row of digits types other signs unless Shift is held.
  const row = !event.shiftKey && !event.altKey && !isAltGr && /^Digit(\d)$/.exec(event.code);
  const action = actionFor(row ? row[1] : event.key.length === 1 ? event.key.toLowerCase() : event.key);
  if (!action || (event.repeat && ![next, previous, down, up].includes(action))) return;
  event.preventDefault();
  saveTyped();
  action();
});
addEventListener("click", (event) => {
  const button = event.target.closest("button, summary");
  if (event.detail && button === document.activeElement) button.blur(); // so that Enter still moves on
  if (button?.dataset.key) actionFor(button.dataset.key)?.();
});
// A press on a button must not first blur a field, whose saving would redraw the button.
addEventListener("mousedown", (event) => {
  if (!event.target.closest("button") || !document.activeElement.matches("#points, #comment")) return;
  event.preventDefault();
  if (!event.target.closest("#comments")) event.target.closest("button").addEventListener("click", () => document.activeElement.blur(), { capture: true, once: true });
});
addEventListener("unhandledrejection", (event) => say(link.isLost ? "problem" : "error", event.reason.message));
addEventListener("pagehide", saveTyped);
$("points").onblur = saveTyped;
$("comment").onblur = (event) => !$("comments").contains(event.relatedTarget) && saveTyped();
$("comment").oninput = () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => document.activeElement === $("comment") && saveTyped(), TYPING_PAUSE);
  drawComments();
};
$("search").oninput = () => show(shown()[0]);
$("filter").onchange = () => show(shown()[0]);

load().then(poll);

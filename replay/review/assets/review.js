// The review: a list of changes, one change with its two screens, and a key for each choice.

const run = { screens: {} };
const token = new URLSearchParams(location.search).get("token");
const STATES = { "": ["unchecked", "to decide"], accepted: ["passed", "accepted"], rejected: ["failed", "a bug"] };
const stateOf = ({ state }) => STATES[state] ?? ["skipped", state];

// By key, as in the terminal: the choice, its words, and whether a change has it.
const CHOICES = {
  a: ["right", () => "This is right", () => true],
  m: ["varies", () => "It may vary", (change) => change.varies],
  d: ["device", ({ only }) => `Only on ${only.device || "this device"}`, ({ only }) => only.device],
  l: ["language", ({ only }) => `Only in ${only.language || "this language"}`, ({ only }) => only.language],
  n: ["version", ({ only }) => `Only on ${only.version ? `version ${only.version}` : "this version"}`, ({ only }) => only.version],
  r: ["bug", () => "It is a bug", ({ state }) => !state],
};

let changes = [];
let current = 0;
let busy = false;
const [heading, progress] = [html("span", { class: "muted cut spacer" }), html("strong")];
const list = html("nav", { class: "steps", "aria-label": "Changes" });
const pane = html("section", { class: "change", "aria-label": "Change" });
const [buttons, message] = [html("div", { class: "row" }), html("p", { role: "status" })];

async function ask(name, body = {}) {
  const request = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${name}`, request).catch(() => {
    throw new Error("The review has ended. Start it again with `replay review --browser`.");
  });
  if (response.ok) return response.json();
  throw new Error(response.status === 400 ? (await response.json()).error : await response.text());
}

function say(text, kind) {
  message.className = kind;
  message.textContent = text;
}

const sayError = (error) => say(capitalised(error.message), "bad");
const allows = (change, key) => Boolean(change && ["", "rejected"].includes(change.state) && CHOICES[key][2](change));

async function load() {
  const review = await ask("changes");
  changes = review.changes;
  heading.textContent = `Review of ${review.project} · ${review.run}`;
}

async function choose(key) {
  const change = changes[current];
  if (busy || !allows(change, key)) return;
  busy = true;
  try {
    const spared = [...pane.querySelectorAll(".files input:not(:checked)")].map((box) => box.value);
    const { done, said } = await ask("choose", { number: change.number, choice: CHOICES[key][0], spared });
    await load();
    show(done ? nextOpen() : current);
    say(said.filter((line) => !/^[-+@ ]/.test(line)).join(" "), done ? "quiet" : "bad");
  } catch (error) {
    sayError(error);
  }
  busy = false;
}

function nextOpen() {
  const open = changes.flatMap((change, index) => (change.state ? [] : [index]));
  return open.find((index) => index > current) ?? open[0] ?? current;
}

function listItem(change, index) {
  const [status, word] = stateOf(change);
  const [gone, come] = (!change.is_named && change.lines[0]) || [];
  const onclick = (event) => (event.preventDefault(), show(index));
  return html(
    "a",
    { class: tone(status), href: `#${change.number}`, "aria-current": index === current && "true", onclick },
    icon(status),
    html(
      "div",
      {},
      html("span", { class: "cut" }, `${change.number}. ${come || gone || change.title}`),
      html("span", { class: "muted cut" }, `${word} · ${counted(change.places.length, "step")}`),
    ),
  );
}

async function drawScreens(holder, closeUps, change, position) {
  const { views, screens } = await ask("screens", { number: change.number, position });
  Object.assign(run.screens, screens);
  const readout = html("code", { class: "readout cut" });
  const shots = Object.entries(views).map(([side, view]) => shot(side, { ...view, markKind: side }, null, readout).element);
  const none = html("p", { class: "panel empty" }, "The run has no screen of this change.");
  holder.replaceChildren(html("div", { class: "side-by-side" }, shots.length ? shots : none), readout);
  const marked = Object.entries(views).filter(([, view]) => view.marks.length);
  closeUps.replaceChildren(...marked.map(([side, view]) => closeUp({ ...view, markKind: side }, view.marks[0], 3.5)));
}

function describe(change) {
  const [screens, closeUps] = [html("div", { class: "screens" }), html("div", { class: "close-ups" })];
  const draw = (position) => drawScreens(screens, closeUps, change, position).catch(sayError);
  const where = ({ test, device, number, step }) => `${test} on ${device}, step ${number}: ${step}`;
  const onchange = ({ target }) => (draw(target.selectedIndex), target.blur());
  const seen =
    change.seen.length > 1
      ? html("select", { "aria-label": "Where it was seen", onchange }, change.seen.map((one) => html("option", {}, where(one))))
      : change.seen.map(where).join("");
  const remark = (kind) => (text) => text && html("p", { class: `remark ${kind}` }, capitalised(text));
  const file = (path) => html("label", {}, html("input", { type: "checkbox", value: path, checked: "" }), ` ${path}`);
  const facts = html(
    "div",
    { class: "facts" },
    html("div", { class: "row" }, html("h1", {}, `${change.number}. ${change.title}`), badge(...stateOf(change))),
    [change.doubt && `Look closely: ${change.doubt}.`, change.obstacle].map(remark("bad")),
    change.lines.length > 0 && html("div", { class: "panel" }, editedLines(change.lines)),
    closeUps,
    change.remarks.map(remark("warn")),
    pairs([
      ["If it may vary", change.varies && html("code", {}, change.varies)],
      [`Seen ${change.seen.length === 1 ? "once" : `${change.seen.length} times`}`, seen],
      ["Why", capitalised(change.why)],
      ["Written in", change.files.length > 1 ? html("div", { class: "files" }, change.files.map(file)) : change.places.join("\n")],
    ]),
  );
  draw(0);
  return [screens, facts];
}

function show(index) {
  current = Math.max(0, Math.min(changes.length - 1, index));
  const change = changes[current];
  const open = changes.filter(({ state }) => !state).length;
  progress.textContent = open ? `${open} of ${changes.length} to decide` : "Nothing is left to decide";
  list.replaceChildren(...changes.map(listItem));
  if (!change) return pane.replaceChildren(html("p", { class: "empty" }, "This run proposes no change."));
  list.children[current].scrollIntoView({ block: "nearest" });
  pane.replaceChildren(...describe(change));
  const button = ([key, [, words]]) =>
    html(
      "button",
      // The second click of a double click would decide the next change unseen.
      { type: "button", disabled: !allows(change, key) && "", onclick: (event) => event.detail < 2 && choose(key) },
      html("kbd", {}, key),
      html("span", { class: "cut" }, words(change)),
    );
  buttons.replaceChildren(...Object.entries(CHOICES).map(button));
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select") || document.querySelector("dialog")) return;
  const move = { j: 1, s: 1, k: -1 }[event.key];
  if (move && !busy) show(current + move);
  else if (CHOICES[event.key] && !event.repeat) choose(event.key);
});

document.body.append(
  html(
    "header",
    { class: "top" },
    html("span", { class: "brand" }, "android-replay"),
    heading,
    progress,
    html("span", { class: "keys" }, hint(["j", "k"], "change")),
    html("button", { type: "button", class: "chip", onclick: switchTheme }, "Light / dark"),
  ),
  html("main", { class: "review" }, list, pane, html("footer", { class: "choices" }, buttons, message)),
);
load().then(() => show(changes.findIndex(({ state }) => !state)), sayError);

// The scenario: the form that starts or opens one, and then its steps.

const LAUNCH_MODES = { clear: "Clear its data", restart: "Restart, and keep its data", keep: "Go on as it is" };

const scenarioBar = html("div", { class: "bar row" });
const scenarioBody = html("div", { class: "fill" });
const scenarioFoot = html("div", { class: "foot" });
const scenarioColumn = html("section", { class: "column", "aria-label": "Scenario" }, scenarioBar, scenarioBody, scenarioFoot);
const thumbnails = new Map();
let showsSource = false;
let chosen = null;
let wasPlaying = false;

function startForms({ suggested, scenarios }) {
  const submit = (name) => (event) => {
    event.preventDefault();
    send(name, Object.fromEntries(new FormData(event.target)));
  };
  const labelled = (text, control) => html("label", {}, html("span", { class: "caption" }, text), control);
  return [
    html(
      "form",
      { class: "start", onsubmit: submit("begin") },
      labelled("Name", html("input", { name: "name", required: "", value: suggested.name, placeholder: "checkout" })),
      labelled("App", html("input", { name: "app", required: "", value: suggested.app, placeholder: "com.example.shop" })),
      labelled("At the start", choice({ name: "mode" }, Object.entries(LAUNCH_MODES))),
      html("button", { class: "primary" }, "Start recording"),
    ),
    scenarios.length > 0 &&
      html(
        "form",
        { class: "start", onsubmit: submit("open") },
        labelled("Or go on with", choice({ name: "name" }, scenarios.map((name) => [name, name]))),
        html("button", {}, "Open"),
      ),
  ];
}

// `picture` changes whenever the snapshot's screens do, as after a mask.
function thumbnail({ snapshot, picture }) {
  if (!thumbnails.has(picture)) thumbnails.set(picture, post("thumbnail", { snapshot }).then(URL.createObjectURL));
  const image = html("img", { class: "thumbnail", alt: "" });
  thumbnails.get(picture).then((address) => (image.src = address), () => thumbnails.delete(picture));
  return image;
}

// A step of the test is known by its index, and any other by its count in the whole file, as in "i7".
function choose(key) {
  chosen = key;
  drawScenario(state);
  scrollListTo(scenarioBody.querySelector(".chosen"));
}

// `index` is null for a step in the set-up, the tear-down or a block.
function stepActions(step, index, number, { steps, revision }) {
  const isTop = index !== null;
  const where = { revision, number, ...(isTop ? { index } : { inner: step.inner }) };
  const action = (label, act, more) =>
    button(label, once(act), { "aria-label": `${label}: step ${number}`, "data-key": label, ...more });
  // A step that the person opens before the answer comes stays open.
  const thenChoose = (key, name, request) => async () => {
    const opened = chosen;
    if ((await send(name, request)) && chosen === opened) choose(key);
  };
  const move = (label, to) =>
    action(label, thenChoose(to, "swap", { revision, index: Math.min(index, to) }), { disabled: !steps[to] && "" });
  const thenLeave = (name) => thenChoose(null, name, where);
  return html(
    "div",
    { class: "actions row" },
    action("Edit", () => editStep(where).catch(told)),
    step.outcome && action("Outcome", () => editOutcome(where).catch(told)),
    isTop && action("Replay to here", () => send("replay", where)),
    isTop && step.snapshot && action("Record again", thenLeave("record_again")),
    action("Add after", () => addStep(isTop ? { revision, index: index + 1 } : where).catch(told)),
    step.acts && action(step.risky ? "Not risky" : "Risky", () => send("risky", { ...where, risky: !step.risky })),
    isTop && [move("Up", index - 1), move("Down", index + 1), action("Move into", () => moveSteps(where))],
    isTop && step.steps && action("Unpack", thenLeave("unpack")),
    isTop && action("Offer to others", () => offerSteps(where).catch(told)),
    action("Delete", thenLeave("delete"), { class: "small danger" }),
  );
}

function stepItem(step, index, number, shown) {
  const key = index ?? `i${step.inner}`;
  const { status, remark } = shown.statuses[key] ?? {};
  const isChosen = key === shown.chosen;
  const isInsertion = index !== null && index + 1 === shown.position && shown.position < shown.steps.length;
  const then = step.outcome?.length > 0 && `Then: ${step.outcome.join(" · ")}`;
  return html(
    "li",
    { class: [status === "running" && "running", isInsertion && "insertion", isChosen && "chosen"].filter(Boolean).join(" ") },
    html(
      "button",
      { type: "button", class: "step", "aria-expanded": String(isChosen), "data-key": key, onclick: once(() => choose(isChosen ? null : key)) },
      html("span", { class: "ordinal" }, String(number).replace(/^\D+\./, ""), LOOKS[status] && icon(status)),
      html(
        "span",
        { class: "words" },
        html("span", {}, step.sentence, " ", step.risky && html("span", { class: "badge warn" }, "risky")),
        then && html("small", { class: "muted cut" }, then),
      ),
      step.picture && thumbnail(step),
    ),
    remark && html("p", { class: `note ${tone(status)}` }, capitalised(remark)),
    step.doubts.map((doubt) => html("p", { class: "note warn" }, capitalised(doubt))),
    isChosen && stepActions(step, index, number, shown),
    step.steps && innerSteps(step.steps, number, shown),
  );
}

const innerSteps = (steps, outer, shown) =>
  html("ol", { class: "inner" }, steps.map((step, at) => stepItem(step, null, `${outer}.${at + 1}`, shown)));

function partOf(part, title, shown) {
  const unpack = button("Unpack", once(() => send("unpack", { part, revision: shown.revision })), {
    "aria-label": `Unpack: ${title}`,
    title: "Make these ordinary steps of the test",
  });
  const heading = html("p", { class: "row" }, html("span", { class: "caption spacer" }, title), unpack);
  return shown[part].length > 0 && html("section", { class: "part", "aria-label": title }, heading, innerSteps(shown[part], part, shown));
}

const drawScenarioBar = redrawn(scenarioBar, ({ path, undo, redo, paused, playing, source }) => {
  if (!path) return html("h2", {}, "New scenario");
  const keyed = (key, more) => ({ "data-key": key, ...more });
  return [
    html("h2", { class: "cut spacer", title: path }, path),
    button("YAML", toggleSource, keyed("source", { "aria-pressed": String(source) })),
    button("Close", () => send("close")),
    html(
      "div",
      { class: "row", style: { width: "100%" } },
      button(paused ? "Record" : "Pause", once(() => send("pause", { paused: !paused })), keyed("pause", { class: "record bad dot" })),
      playing
        ? button("Stop", once(() => deliver("stop", {})), keyed("run", { class: "" }))
        : button("Run", once(() => send("run")), keyed("run", { class: "primary", title: "The whole test, as replay run takes it" })),
      html("span", { class: "spacer" }),
      button("Undo", () => send("undo"), keyed("undo", { disabled: !undo && "", title: "Ctrl+Z" })),
      button("Redo", () => send("redo"), keyed("redo", { disabled: !redo && "", title: "Ctrl+Shift+Z" })),
    ),
  ];
});

const drawScenarioBody = redrawn(scenarioBody, (shown) => {
  if (shown.suggested) return startForms(shown);
  if (shown.source) return html("pre", { class: "source", tabindex: 0 }, shown.text);
  const add = () => addStep({ revision: shown.revision, index: shown.position }).catch(told);
  return [
    partOf("setup", "Set-up", shown),
    html("ol", { class: "recorded" }, shown.steps.map((step, index) => stepItem(step, index, index + 1, shown))),
    html(
      "p",
      { class: "more row" },
      button("Add a step", add),
      button(shown.rows ? counted(shown.rows, "data row") : "Data rows", () => editData(shown.revision).catch(told)),
      html("small", { class: "muted" }, "Click a step to change it."),
    ),
    partOf("teardown", "Tear-down", shown),
  ];
});

function secretForm(name) {
  const value = html("input", { type: "password", autocomplete: "off", "aria-label": `Value of ${name}`, placeholder: name });
  const submit = (event) => {
    event.preventDefault();
    send("secret", { name, value: value.value });
  };
  return html("form", { class: "entry", onsubmit: submit }, value, html("button", { class: "small" }, "Set"));
}

function hiddenEntry(list, selector) {
  const remove = button("Remove", () => send("unhide", { list, selector }), { "aria-label": `Remove ${selector}` });
  return html("p", { class: "entry" }, html("span", { class: "muted" }, list === "mask" ? "Mask" : "Secret"), html("code", {}, selector), remove);
}

const secretUse = ([name, numbers]) => (numbers.includes(0) ? name : `${name} (step ${numbers.join(", ")})`);

const drawScenarioFoot = redrawn(scenarioFoot, ({ question, uses, missing, personal, hidden }) => [
  question && html("p", { class: "note warn", role: "alert" }, question),
  question &&
    html(
      "div",
      { class: "row" },
      button("It is a secret", () => send("answer", { secret: true }), { class: "small primary" }),
      button("It is no secret", () => send("answer", { secret: false })),
    ),
  Object.keys(uses).length > 0 &&
    html(
      "details",
      { class: "secrets", open: missing.length > 0 && "" },
      html("summary", { class: "muted" }, `Secrets that a run needs: ${Object.entries(uses).map(secretUse).join(", ")}`),
      Object.keys(uses).map(secretForm),
    ),
  personal.length > 0 && html("p", { class: "note warn" }, `Stored, and looks personal:\n${personal.join("\n")}`),
  Object.entries(hidden).map(([list, selectors]) => selectors.map((selector) => hiddenEntry(list, selector))),
]);

function toggleSource() {
  showsSource = !showsSource;
  drawScenario(state);
}

function drawScenario({ scenario, scenarios, suggested, statuses, paused, busy, hidden }) {
  const [count, before] = [scenario?.steps.length, scenarioBody.querySelectorAll(".recorded > li").length];
  if (!scenario) chosen = null;
  drawScenarioBar({ path: scenario?.path, undo: scenario?.undo, redo: scenario?.redo, paused, playing: isPlaying(busy), source: showsSource });
  drawScenarioBody(scenario ? { ...scenario, statuses, chosen, source: showsSource } : { scenarios, suggested });
  const { question = null, uses = {}, missing = [], personal = [] } = scenario ?? {};
  drawScenarioFoot({ question: question || null, uses, missing, personal, hidden });
  const items = scenarioBody.querySelectorAll(".recorded > li");
  const current = scenarioBody.querySelector(".running") ?? (count > before ? items[scenario.position - 1] : null);
  scrollListTo(current);
  // A verdict takes room from the list, so this waits until it is drawn.
  if (wasPlaying && !isPlaying(busy)) queueMicrotask(() => scrollListTo(scenarioBody.querySelector("li:has(.note.bad)")));
  wasPlaying = isPlaying(busy);
}

on("state", drawScenario);

// What a step saw and why it was judged so.

const MOMENTS = {
  before: ["Before the step", "recorded", "actual"],
  after: ["After the step", "recorded after", "actual after"],
};

function pointing(point, box) {
  const [on, off] = [() => point(box), () => point()];
  return { onpointerenter: on, onpointerleave: off, onfocusin: on, onfocusout: off };
}

function candidateList(candidates, failure, point) {
  return candidates.map((candidate, index) =>
    html(
      "div",
      { class: `candidate ${candidateKind(failure, index)}`, ...pointing(point, candidate.box) },
      html("span", { class: "number" }, String(index + 1)),
      html(
        "div",
        {},
        html("strong", {}, candidate.summary),
        html("p", { class: "muted" }, candidate.evidence),
        candidate.selector && command(candidate.selector),
      ),
    ),
  );
}

function changeList(title, changes) {
  if (!changes) return null;
  const none = html("p", { class: "empty" }, "No text, id or state differs.");
  return [html("h3", { class: "caption" }, title), changes.length ? editedLines(changes) : none];
}

function logcatLines(logcat) {
  const toneOf = (line) => ({ E: "bad", F: "bad", W: "warn" })[line.match(/(?:^|\d )([VDIWEF])[ /]/)?.[1]];
  const clock = { hour: "2-digit", minute: "2-digit", second: "2-digit", fractionalSecondDigits: 3, hourCycle: "h23" };
  const timed = (line) => line.replace(/^\s*\d{9,}\.\d+/, (epoch) => new Date(epoch * 1000).toLocaleTimeString("en", clock));
  return lines(logcat.split("\n").map((line) => html("li", { class: toneOf(line) }, timed(line))));
}

function videoPage(video) {
  if (video.why_none) return html("p", { class: "empty" }, `No video was kept. ${video.why_none}`);
  const onloadedmetadata = ({ target }) => target.closest("[role=tabpanel]")?.scrollIntoView({ block: "nearest" });
  const onerror = ({ target }) => target.replaceWith(html("p", { class: "empty" }, "This clip cannot be played here. It is in the run's folder."));
  return video.clips.map((name) => html("video", { src: run.clips[name], controls: "", preload: "metadata", onloadedmetadata, onerror }));
}

function findings(step, failure) {
  const [, expected, seen] = failure ? failureWords(failure) : OTHER_FAILURE;
  return pairs([
    [expected, failure?.expected],
    [seen, failure?.seen],
    ["How the target was found", step.explanation !== failure?.seen && step.explanation],
    ["Touch", step.acted && step.point && `at ${step.point.join(", ")}`],
    ["Effect", step.effect],
    ["Evidence used", step.evidence?.join(", ")],
    ["Notes", step.notes?.join("\n")],
  ]);
}

function proposedChanges(step) {
  const entries = (step.proposed ?? []).flatMap((number) => {
    const { obstacle, doubt, lines: edits, options } = run.changes[number];
    return [
      [`Change ${number}${doubt && `: ${doubt}`}`, obstacle || (edits.length && editedLines(edits))],
      ["If that is right", !obstacle && command(`replay review ${run.folder} ${options}`)],
    ];
  });
  return pairs(entries);
}

function inspecting(view) {
  return pairs([["Try a selector on this screen, without the phone", command(`replay inspect ${run.folder}/screens/${view.screen}.xml`)]]);
}

function legend(views, failure) {
  const candidates = views.flatMap((view) => (view.candidates ?? []).map((_, index) => candidateKind(failure, index)));
  const entries = [
    views.some((view) => view.box) && ["target", "target"],
    views.some((view) => view.point) && ["touch", "touch"],
    candidates.includes("conflict") && ["conflict", "where the tree puts it"],
    candidates.includes("rival") && ["rival", "candidate"],
  ];
  const entry = ([kind, text]) => html("span", { class: kind }, text);
  return html("div", { class: "row legend" }, entries.filter(Boolean).map(entry));
}

function evidenceTabs(attempt, step, moment, failure, point) {
  const actual = step.views?.[MOMENTS[moment][2]];
  const refused = Boolean(failure?.candidates.length) && moment === lastMoment(step);
  const candidates = refused ? failure.candidates : (moment === "before" && step.rivals) || [];
  const nodes = run.screens[actual?.screen]?.nodes ?? [];
  const changes = step.changes ?? {};
  const nodeItem = ([box, line]) => html("li", { class: "node", ...pointing(point, box) }, line);
  const allChanges = () => [
    changeList("From the recording to this run", changes[moment]),
    moment === "after" && changeList("What the step changed", changes.step),
  ];
  const pages = [
    candidates.length && [refused ? "Candidates" : "Rivals", () => candidateList(candidates, refused && failure, point)],
    (changes[moment] || (moment === "after" && changes.step)) && ["Tree changes", allChanges],
    step.waiting && ["Waiting", () => lines(step.waiting.map((line) => html("li", {}, line)))],
    nodes.length && ["Tree", () => lines(nodes.map(nodeItem))],
    attempt.video && ["Video", () => videoPage(attempt.video)],
  ].filter(Boolean);
  if (failure && attempt.logcat) {
    pages.splice(failure.category === "app" ? 0 : pages.length, 0, ["Logcat", () => logcatLines(attempt.logcat)]);
  }
  if (failure) {
    // A crash's stack trace is in its message, and so is all that is known of a failure outside any step.
    const text = (step.blamed ? attempt.failure : failure).message.split("\n");
    const page = [failure.category === "app" ? "Stack trace" : "Message", () => lines(text.map((line) => html("li", {}, line)))];
    if (failure.message) pages.splice(failure.category === "app" || step.end ? 0 : pages.length, 0, page);
  }
  return pages.length > 0 && tabs(pages);
}

const lastMoment = (step) => (step.views?.["actual after"] ? "after" : "before");

// A target that drifted is seen before the step, and so is a touch that changed nothing.
// Another failure, or an effect that drifted, is seen on the step's last screen.
function tellingMoment(step) {
  return !isDead(step) && (step.failure || step.drift?.[0] === "effect") ? lastMoment(step) : "before";
}

const COMPARISON = ["baseline", "actual", "difference"];

function evidence(attempt, step, failure, moment = tellingMoment(step)) {
  const [, recordedName, actualName] = MOMENTS[moment];
  // Beside a touch that did nothing stands what it should have led to.
  const awaited = moment === "before" && isDead(step) && step.views["recorded after"];
  const [recorded, actual] = [awaited || step.views?.[recordedName], step.views?.[actualName] ?? step.glance];
  const marked = moment === lastMoment(step) ? failure : null;
  const readout = html("code", { class: "readout cut" });
  const pictures = step.pictures ?? {};
  const compared = failure && pictures.actual;
  const titles = compared ? COMPARISON.filter((title) => pictures[title]) : Object.keys(pictures);
  const actualShot = !compared && actual && shot(`Actual · ${attempt.device}`, actual, marked, readout);
  const shots = [
    !compared && recorded && shot(awaited ? "Should have led to" : "Recorded", recorded, null, readout),
    actualShot,
    ...titles.map((title) => shot(title, { screen: pictures[title] }, null, readout)),
  ].filter(Boolean);
  function momentButton(name) {
    function onclick() {
      const other = evidence(attempt, step, failure, name);
      element.replaceWith(other);
      other.querySelector('[aria-pressed="true"]').focus();
    }
    const attributes = { type: "button", class: "chip", "aria-pressed": String(name === moment), onclick };
    return html("button", attributes, MOMENTS[name][0]);
  }
  const screens = html(
    "div",
    { class: "screens" },
    lastMoment(step) === "after" && html("div", { class: "row" }, Object.keys(MOMENTS).map(momentButton)),
    html("div", { class: compared ? "side-by-side comparison" : "side-by-side" }, shots.map((one) => one.element)),
    !compared && legend([recorded, actual].filter(Boolean), marked),
    readout,
  );
  const facts = html(
    "div",
    { class: "facts" },
    findings(step, failure),
    evidenceTabs(attempt, step, moment, failure, actualShot?.point ?? (() => {})),
    proposedChanges(step),
    (failure || step.drift) && actual && inspecting(actual),
  );
  const element = html("div", { class: "evidence" }, shots.length > 0 && screens, facts);
  return element;
}

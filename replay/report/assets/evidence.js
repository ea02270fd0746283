// What a step saw and why it was judged so.

const MOMENTS = {
  before: ["Before the step", "recorded", "actual"],
  after: ["After the step", "recorded after", "actual after"],
};

function lines(items) {
  return html("ul", { class: "lines" }, items);
}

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
  const items = changes.map(([gone, come]) => [
    gone && html("li", { class: "bad" }, `− ${gone}`),
    come && html("li", { class: "good" }, `+ ${come}`),
  ]);
  const none = html("p", { class: "empty" }, "No text, id or state differs.");
  return [html("h3", { class: "caption" }, title), changes.length ? lines(items) : none];
}

function logcatLines(logcat) {
  const toneOf = (line) => ({ E: "bad", F: "bad", W: "warn" })[line.match(/(?:^|\d )([VDIWEF])[ /]/)?.[1]];
  const clock = { hour: "2-digit", minute: "2-digit", second: "2-digit", fractionalSecondDigits: 3, hourCycle: "h23" };
  const timed = (line) => line.replace(/^\s*\d{9,}\.\d+/, (epoch) => new Date(epoch * 1000).toLocaleTimeString("en", clock));
  return lines(logcat.split("\n").map((line) => html("li", { class: toneOf(line) }, timed(line))));
}

function videoPage(video) {
  if (video.why_none) return html("p", { class: "empty" }, `No video was kept. ${video.why_none}`);
  return video.clips.map((name) => html("video", { src: run.clips[name], controls: "", preload: "metadata" }));
}

function pairs(entries) {
  const pair = ([name, value]) => html("div", {}, html("dt", { class: "caption" }, name), html("dd", {}, value));
  const given = entries.filter(([, value]) => value);
  return given.length > 0 && html("dl", { class: "panel pairs" }, given.map(pair));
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

function commands(step, view) {
  const stem = view && `${run.folder}/screens/${view.screen}`;
  const change = run.changes[step.change];
  const edit = ([gone, come]) => [html("li", { class: "bad" }, `− ${gone}`), html("li", { class: "good" }, `+ ${come}`)];
  return pairs([
    [`Change ${step.change}`, change?.obstacle || (change?.lines.length && lines(change.lines.map(edit)))],
    ["Accept it", change && !change.obstacle && command(`replay review ${run.folder} --accept ${step.change}`)],
    ["Try a selector on this screen, without the phone", stem && command(`replay inspect ${stem}.xml`)],
  ]);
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
  return pages.length > 0 && tabs(pages);
}

const lastMoment = (step) => (step.views?.["actual after"] ? "after" : "before");

// A target that drifted is seen before the step, and so is a touch that changed nothing.
// Another failure, or an effect that drifted, is seen on the step's last screen.
function tellingMoment(step) {
  const dead = step.point && step.changes?.step?.length === 0 && !step.failure?.candidates.length;
  return !dead && (step.failure || step.drift?.[0] === "effect") ? lastMoment(step) : "before";
}

const COMPARISON = ["baseline", "actual", "difference"];

function evidence(attempt, step, failure, moment = tellingMoment(step)) {
  const [, recordedName, actualName] = MOMENTS[moment];
  const [recorded, actual] = [step.views?.[recordedName], step.views?.[actualName]];
  const marked = moment === lastMoment(step) ? failure : null;
  const readout = html("code", { class: "readout cut" });
  const pictures = step.pictures ?? {};
  const compared = failure && pictures.actual;
  const titles = compared ? COMPARISON.filter((title) => pictures[title]) : Object.keys(pictures);
  const actualShot = !compared && actual && shot(`Actual · ${attempt.device}`, actual, marked, readout);
  const shots = [
    !compared && recorded && shot("Recorded", recorded, null, readout),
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
    (failure || step.drift) && commands(step, actual),
  );
  const element = html("div", { class: "evidence" }, shots.length > 0 && screens, facts);
  return element;
}

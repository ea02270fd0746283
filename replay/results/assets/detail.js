// One try of one scenario: its timeline, its steps, and the chosen step.

// A try that ended outside any step gets one more entry, for its end.
function entriesOf(attempt) {
  const endsInAStep = attempt.status === "passed" || attempt.steps.some(endsTheTry);
  const end = { number: "", title: "End of the scenario", status: attempt.status, seconds: 0, failure: attempt.failure };
  return endsInAStep && attempt.steps.length ? attempt.steps : [...attempt.steps, { ...end, end: true }];
}

function verdictPanel(attempt, step) {
  const { failure } = step;
  const status = failure && !step.forgiven ? failureStatus(failure) : lookOf(step);
  let [word, headline, reason] = [step.status, STEP_HEADLINES[step.status], step.drift ? driftOf(step) : ""];
  if (failure || (step.end && attempt.status !== "passed")) [word, headline, reason] = endWords({ ...attempt, failure }, step);
  else if (step.status === "drift" && step.unchecked) headline = "The app has changed, and the outcome was not checked";
  if (step.forgiven) headline = "This failed, and the test went on";
  const interrupted = step.status === "interrupted" && !step.end;
  if (interrupted) reason = step.acted ? "Its action was sent, but its effect was not verified." : "Its action was not sent.";
  const where = [`Step ${step.number}`, placeOf(step), duration(step.seconds)].filter(Boolean).join(" · ");
  return html(
    "div",
    { class: `panel verdict ${tone(status)}` },
    html("div", { class: "row" }, badge(status, word), html("h2", {}, headline)),
    reason && html("p", { class: "reason" }, capitalised(reason)),
    !step.end &&
      html(
        "p",
        {},
        html("code", {}, step.title),
        html("span", { class: "muted" }, ` · ${where}`, failure && step.acted && " · The action was sent once."),
      ),
    step.blamed && attempt.remarks.map((remark) => html("p", {}, capitalised(remark))),
    (failure || step.end) &&
      html("p", { class: "muted" }, Object.entries(attempt.facts).map(([name, text]) => `${capitalised(name)}: ${text}`).join(" · ")),
    nextCommand(attempt, step),
  );
}

// What a reader most likely does next. It comes first on the page, so one Tab reaches it.
function nextCommand(attempt, step) {
  const offer = (title, text) => text && html("div", { class: "offer" }, html("span", { class: "caption" }, title), command(text));
  if (step.status === "interrupted" && attempt.resume) return offer("Go on from here", attempt.resume);
  return ((step.failure && !step.forgiven) || step.end || step.status === "interrupted") && offer("Run it again", attempt.rerun);
}

// Links to the same scenario on the other devices, and to its other tries on this one.
function siblings(index) {
  const attempt = run.tries[index];
  const same = run.tries
    .map((other, otherIndex) => ({ other, otherIndex }))
    .filter(({ other }) => sameTest(other, attempt))
    .sort((one, two) => one.other.device.localeCompare(two.other.device));
  const chip = ({ other, otherIndex }) =>
    html(
      "a",
      { class: "chip", href: linkTo(otherIndex), "aria-current": otherIndex === index && "page" },
      icon(other.verdict),
      other.device,
      other.superseded && html("span", { class: "muted" }, "earlier try"),
    );
  return html("nav", { class: "row", "aria-label": "Devices" }, same.map(chip));
}

// Returns the element, and a function that shows one of its steps.
function detail(index) {
  const attempt = run.tries[index];
  const entries = entriesOf(attempt);
  const link = (step, stepIndex, attributes, ...content) =>
    html("a", { class: tone(lookOf(step)), href: linkTo(index, stepIndex), title: step.title, ...attributes }, content);
  const total = entries.reduce((sum, step) => sum + step.seconds, 0) || 1;
  const bars = entries.map((step, stepIndex) => {
    const share = step.seconds / total;
    return link(step, stepIndex, { tabindex: -1, style: { "flex-grow": share * 1000 } }, share > 0.015 && step.number);
  });
  const items = entries.map((step, stepIndex) =>
    link(
      step,
      stepIndex,
      {},
      icon(lookOf(step)),
      html("span", { class: "muted" }, step.number),
      html("span", { class: "cut" }, step.title),
      !step.end && html("span", { class: "muted" }, duration(step.seconds)),
    ),
  );
  const pane = html("section", { class: "step", "aria-label": "Step", tabindex: -1 });
  const heading = html(
    "header",
    { class: "heading" },
    html(
      "div",
      { class: "row" },
      html("a", { href: "#all" }, "All scenarios"),
      html("span", { class: "muted" }, "/"),
      html("h1", {}, attempt.label),
      badge(attempt.verdict),
      html("span", { class: "muted spacer" }, [attempt.tally, duration(attempt.seconds)].filter(Boolean).join(" · ")),
      siblings(index),
    ),
    html("div", { class: "timeline", "aria-hidden": "true" }, bars),
  );
  function show(wanted) {
    const chosen = Math.min(wanted, entries.length - 1);
    const step = entries[chosen];
    for (const links of [bars, items]) {
      links.forEach((one, at) => (at === chosen ? one.setAttribute("aria-current", "step") : one.removeAttribute("aria-current")));
    }
    items.forEach((one, at) => (one.tabIndex = at === chosen ? 0 : -1));
    pane.replaceChildren(verdictPanel(attempt, step), evidence(attempt, step, step.failure));
    items[chosen].scrollIntoView({ block: "nearest" });
    pane.scrollTop = 0;
    pane.focus({ preventScroll: true }); // The keys that scroll act on what has the focus.
  }
  const list = html("nav", { class: "steps", "aria-label": "Steps" }, items);
  return { element: html("div", { class: "detail" }, heading, list, pane), index, count: entries.length, show };
}

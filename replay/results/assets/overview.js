// The whole run: what failed, what is in doubt, and the table of scenarios by devices.

const finals = run.tries.map((attempt, index) => ({ attempt, index })).filter(({ attempt }) => !attempt.superseded);
const severity = (attempt) => run.verdicts.indexOf(attempt.verdict);
const tableFilter = { text: "", verdict: null };

// One cause is one entry, however many scenarios and devices met it. The most widespread comes first.
function grouped(places, keyOf) {
  const groups = new Map();
  for (const place of places) {
    const key = JSON.stringify(keyOf(place));
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(place);
  }
  return [...groups.values()].sort((one, other) => other.length - one.length);
}

// Counts, sizes and times differ between devices that met one cause.
const causeOf = ({ failure }) => failure?.reason.split("\n")[0].replace(/\d+/g, "");

const failureGroups = grouped(
  finals
    .filter(({ attempt }) => !["passed", "skipped", "xfailed"].includes(attempt.status))
    .map((place) => ({ ...place, stepIndex: tellingStep(place.attempt) }))
    .map((place) => ({ ...place, step: place.attempt.steps[place.stepIndex] })),
  ({ attempt, step }) => [attempt.status, attempt.failure?.category, placeOf(step), step?.title, causeOf(attempt)],
);

const stepPlaces = finals.flatMap((place) => place.attempt.steps.map((step, stepIndex) => ({ ...place, step, stepIndex })));

function stepGroups(isWanted) {
  const places = stepPlaces.filter(({ step }) => isWanted(step));
  return grouped(places, ({ attempt, step }) => [placeOf(step) || attempt.label, step.title]);
}

// The changes of `replay review`, in its order, and then drift that led to none. A failed step may have changes too.
const changeGroups = Object.keys(run.changes)
  .map(Number)
  .map((change) => stepPlaces.filter(({ step }) => step.proposed?.includes(change)).map((place) => ({ ...place, change })))
  .filter((group) => group.length);
const driftGroups = [...changeGroups, ...stepGroups((step) => step.status === "drift" && !step.proposed)];

function whereChips(group) {
  const chip = ({ attempt, index, stepIndex }) =>
    html(
      "a",
      { class: "chip", href: linkTo(index, stepIndex) },
      html("span", { class: "cut" }, attempt.label),
      html("span", { class: "muted cut" }, attempt.device),
    );
  return html("div", { class: "row" }, someOf(group, 5, chip));
}

function stepLine(step) {
  return html("p", {}, html("code", {}, step.title), " ", html("span", { class: "muted" }, placeOf(step)));
}

function failureCard(group) {
  const { attempt, step } = group[0];
  const { category, expected, seen } = attempt.failure ?? {};
  const differs = category === "unverified" && [expected && `Expected ${expected}`, seen && `seen ${seen}`].filter(Boolean).join("; ");
  return problemCard(group, attempt.status, endWords(attempt, step), differs && html("p", { class: "cut" }, differs));
}

function driftCard(group) {
  const { step, change } = group[0];
  const headline = step.status === "drift" ? STEP_HEADLINES.drift : "The app has changed since the recording";
  const edits = change && editedLines(run.changes[change].lines.slice(0, 3));
  return problemCard(group, "drift", [change ? `change ${change}` : "drift", headline, step.drift ? driftOf(step) : ""], edits);
}

function thumbnail(step) {
  const view = step?.views?.[MOMENTS[tellingMoment(step)][2]];
  return run.screens[view?.screen] && closeUp(view, view.box ?? view.candidates[0], 190 / 120, step.failure);
}

function problemCard(group, status, [word, headline, reason], more) {
  const { index, step, stepIndex } = group[0];
  const title = html("h3", {}, html("a", { href: linkTo(index, stepIndex) }, headline));
  const text = [html("div", { class: "row" }, badge(status, word), title), step && stepLine(step)];
  return html(
    "article",
    { class: `panel problem ${tone(status)}` },
    html("div", {}, text, html("p", { class: "muted" }, reason.split("\n")[0]), more, whereChips(group)),
    thumbnail(step),
  );
}

// How a try that did not pass ended: a word, a headline and the reason.
function endWords({ failure, cut_short, status, reason: why }, step) {
  if (status === "skipped") return [status, "This scenario was skipped", why];
  if (status === "not run") return [status, "The run ended before this scenario began", ""];
  if (isDead(step)) return [failure.category, `Nothing happened after ${step.title}`, failure.reason];
  if (failure) return [failure.category, failureWords(failure)[0], failure.reason];
  const reason = cut_short ? "The process was killed, or was still running when this page was built." : "";
  return ["interrupted", "The run ended before this scenario did", reason];
}

function section(title, note, content) {
  return html("section", {}, html("div", { class: "row" }, html("h2", {}, title), note), content);
}

function doubts(title, groups, describe) {
  if (!groups.length) return null;
  const entry = (group) => html("div", { class: "doubt row" }, describe(group[0]), whereChips(group));
  return section(title, null, html("div", { class: "panel" }, someOf(groups, 5, entry)));
}

function withReason(title, status) {
  const places = finals.filter(({ attempt }) => attempt.status === status && attempt.reason);
  const groups = grouped(places, ({ attempt }) => [attempt.reason, attempt.owner]);
  return doubts(title, groups, ({ attempt }) => html("p", {}, attempt.reason, attempt.owner && ` (${attempt.owner})`));
}

function tableCell(index) {
  if (index === null) return html("td");
  const attempt = run.tries[index];
  const word = attempt.verdict === "failed" ? (attempt.failure?.category ?? "failed") : attempt.verdict;
  const text = attempt.verdict === "passed" ? duration(attempt.seconds) : word;
  return html("td", {}, html("a", { class: tone(attempt.verdict), href: linkTo(tellingTry(index)) }, icon(attempt.verdict), text));
}

function table(verdictCounts) {
  const rows = run.rows
    .map((row) => ({ ...row, attempts: row.cells.filter((index) => index !== null).map((index) => run.tries[index]) }))
    .map((row) => ({ ...row, worst: Math.min(...row.attempts.map(severity)) }))
    .sort((one, other) => one.worst - other.worst || one.name.localeCompare(other.name, "en", { numeric: true }));
  const elements = rows.map((row) => html("tr", {}, html("th", { scope: "row" }, row.name), row.cells.map(tableCell)));
  const head = html("tr", {}, ["Scenario", ...run.devices].map((name) => html("th", { scope: "col" }, name)));
  const nothing = html("p", { class: "empty" }, "No scenario fits the filter.");
  const buttons = verdictCounts.map(([verdict, count]) => {
    const onclick = () => apply({ verdict: tableFilter.verdict === verdict ? null : verdict });
    return html("button", { type: "button", class: "chip", onclick }, icon(verdict), `${count} ${verdict}`);
  });
  function apply(change) {
    const { text, verdict } = Object.assign(tableFilter, change);
    const words = text.toLowerCase().split(/\s+/);
    const fits = (attempt) =>
      (!verdict || attempt.verdict === verdict) &&
      words.every((word) => `${attempt.label} ${attempt.path ?? ""} ${attempt.device}`.toLowerCase().includes(word));
    rows.forEach((row, index) => (elements[index].hidden = !row.attempts.some(fits)));
    run.devices.forEach((device, column) => {
      const shown = !text || finals.some(({ attempt }) => attempt.device === device && fits(attempt));
      for (const line of [head, ...elements]) line.children[column + 1].hidden = !shown;
    });
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", verdictCounts[index][0] === verdict));
    nothing.hidden = elements.some((element) => !element.hidden);
  }
  apply({});
  const label = "Scenario, file or device";
  const oninput = (event) => apply({ text: event.target.value });
  const search = html("input", { type: "search", placeholder: label, "aria-label": label, value: tableFilter.text, oninput });
  const matrix = html("table", { class: "matrix" }, html("thead", {}, head), html("tbody", {}, elements));
  const controls = [html("span", { class: "spacer" }), buttons, search];
  return section("Scenarios by devices", controls, html("div", { class: "panel table" }, matrix, nothing));
}

// For a reader who did not write the tests: each scenario that passed, step by step, on its first device.
function whatWasTested() {
  const passed = (index) => run.tries[index]?.status === "passed" && run.tries[index].steps.length > 0;
  const tries = run.rows.map(({ cells }) => cells.find(passed)).filter((index) => index !== undefined);
  return tries.length > 0 && section("What was tested", null, someOf(tries, 4, story));
}

function story(index) {
  const attempt = run.tries[index];
  function frame(step, stepIndex) {
    const view = step.glance ?? step.views?.actual;
    const picture = run.screens[view?.screen] && html("div", {}, drawing(view));
    const caption = html("span", {}, icon(isUnchecked(step) ? "unchecked" : lookOf(step)), ` ${step.number}. ${step.title}`);
    return html("a", { href: linkTo(index, stepIndex), title: step.effect }, caption, picture, html("p", { class: "muted" }, step.effect));
  }
  const title = html("h3", {}, html("a", { href: linkTo(index) }, attempt.label));
  return html(
    "article",
    { class: "panel story" },
    html("div", { class: "row" }, title, html("span", { class: "muted" }, `on ${attempt.device} · ${attempt.tally}`)),
    html("div", { class: "frames" }, someOf(attempt.steps.map((step, at) => [step, at]), 30, (pair) => frame(...pair))),
  );
}

function overview() {
  const counts = run.verdicts
    .map((verdict) => [verdict, finals.filter(({ attempt }) => attempt.verdict === verdict && run.devices.includes(attempt.device)).length])
    .filter(([, count]) => count);
  const scope = `${counted(run.rows.length, "scenario")} on ${counted(run.devices.length, "device")}`;
  const causes = failureGroups.length ? `, with ${counted(failureGroups.length, "place")} to look at` : "";
  const shares = counts.map(([verdict, count]) => html("span", { class: tone(verdict), style: { "flex-grow": count } }));
  const flaky = finals.filter(({ attempt }) => isFlaky(attempt)).map((place) => [{ ...place, index: tellingTry(place.index) }]);
  const review = html("span", { class: "muted" }, "Decide with ", html("code", {}, `replay review ${run.folder} --browser`));
  return html(
    "div",
    { class: "overview" },
    html(
      "section",
      {},
      html("h1", {}, icon(run.verdicts.find((verdict) => finals.some(({ attempt }) => attempt.verdict === verdict)) ?? "skipped"), run.totals),
      html("p", { class: "muted" }, [scope + causes, run.steps].filter(Boolean).join(". ")),
      run.tested && html("p", { class: "muted" }, run.tested),
      html("div", { class: "share" }, shares),
    ),
    failureGroups.length > 0 && section("Failures", null, someOf(failureGroups, 6, failureCard)),
    driftGroups.length > 0 && section("Changes", review, someOf(driftGroups, 5, driftCard)),
    run.audit && findingsSection(),
    doubts("Flaky", flaky, ({ attempt }) => html("p", {}, `At first: ${attempt.earlier_failures[0].reason}`)),
    withReason("Failed as expected", "xfailed"),
    withReason("Passed, but expected to fail", "passed"),
    withReason("Skipped", "skipped"),
    doubts("Manual steps", stepGroups((step) => step.status === "manual"), ({ step }) => stepLine(step)),
    doubts("Unchecked steps", stepGroups(isUnchecked), ({ step }) => stepLine(step)),
    whatWasTested(),
    run.rows.length > 0 && table(counts),
  );
}

// The audit's findings: one card for each cause, with its crops across the phones beside the recorded one.

function cropFigure(name, title, ...lines) {
  const picture = run.screens[name]?.picture;
  const caption = html("figcaption", {}, html("b", {}, title), lines.map((line) => line && html("p", { class: "muted" }, line)));
  return html("figure", {}, picture && html("img", { src: picture, alt: `The marked place: ${title}` }), caption);
}

function findingCard({ kind, element, known, title, advice, phones, tests }) {
  const places = tests.map(([index, number]) => {
    const attempt = run.tries[index];
    return { attempt, index, stepIndex: Math.max(0, attempt.steps.findIndex((step) => step.number === number)) };
  });
  // Only a phone that passed a test which meets the fault elsewhere is sure to have shown the same screen.
  const scenarios = new Set(places.map(({ attempt }) => attempt.label));
  const passed = finals.filter(({ attempt }) => attempt.audit && attempt.status === "passed" && scenarios.has(attempt.label));
  const spared = [...new Set(passed.map(({ attempt }) => attempt.device))].filter((name) => phones.every(({ device }) => device !== name));
  const recorded = phones.find((phone) => run.screens[phone.recorded_crop])?.recorded_crop;
  const status = known ? "skipped" : "drift";
  return html(
    "article",
    { class: `panel problem finding ${tone(status)}` },
    html(
      "div",
      {},
      html("div", { class: "row" }, badge(status, kind), html("h3", {}, title ?? kind), html("code", {}, element), known && badge(status, "known")),
      html("p", {}, advice),
      html(
        "div",
        { class: "crops" },
        recorded && cropFigure(recorded, "As recorded"),
        someOf(phones, 4, (phone) => cropFigure(phone.crop, phone.device, phone.conditions, capitalised(phone.detail))),
      ),
      spared.length > 0 && html("p", { class: "muted" }, `Not found on ${spared.join(", ")}`),
      whereChips(places),
    ),
  );
}

function findingsSection() {
  const cards = html("div", { class: "cards" });
  const groups = grouped(run.findings, ({ group, known }) => (known ? "known" : group));
  const buttons = groups.map((group) =>
    html("button", { type: "button", class: "chip", onclick: () => show(group) }, `${group.length} ${group[0].known ? "known" : group[0].group}`),
  );
  let chosen = null;
  function show(group) {
    chosen = group === chosen ? null : group;
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", groups[index] === chosen));
    cards.replaceChildren(...someOf(chosen ?? run.findings.filter(({ known }) => !known), 8, findingCard).flat());
  }
  show(null);
  const note = html("span", { class: "muted spacer" }, run.audit.replace("Audit: ", ""));
  return section("Audit", [note, buttons], cards);
}

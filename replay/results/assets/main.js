// The frame of the page, its addresses (#all, #TRY/STEP, #change-NUMBER) and its keys.

const main = html("main", { tabindex: -1 });
const firstLink = ([{ index, stepIndex }]) => linkTo(index, stepIndex);
const problems = [...new Set([...failureGroups, ...driftGroups].map(firstLink))];
let opened = null;
let overviewElement = null;
let overviewScroll = 0;

function route() {
  document.querySelector("dialog")?.close();
  const change = driftGroups.find(([place]) => location.hash === `#change-${place.change}`);
  if (change) location.replace(firstLink(change));
  const [, tryText, stepText] = location.hash.match(/^#(\d+)\/(\d+)$/) ?? [];
  if (!run.tries[tryText]) {
    opened = null;
    main.replaceChildren((overviewElement ??= overview()));
    main.scrollTop = overviewScroll;
    main.focus();
    return;
  }
  if (opened?.index !== Number(tryText)) {
    if (!opened) overviewScroll = main.scrollTop;
    opened = detail(Number(tryText));
    main.replaceChildren(opened.element);
  }
  opened.step = Number(stepText);
  opened.show(opened.step);
}

function moveStep(by) {
  if (opened) location.replace(linkTo(opened.index, Math.max(0, Math.min(opened.count - 1, opened.step + by))));
  route();
}

function moveProblem(by) {
  const at = problems.indexOf(location.hash);
  if (problems.length) location.hash = problems.at(at < 0 ? Math.min(by, 0) : (at + by) % problems.length);
}

function search() {
  location.hash = "#all";
  route();
  main.querySelector("input")?.focus();
}

const KEYS = {
  j: () => moveStep(1),
  k: () => moveStep(-1),
  n: () => moveProblem(1),
  p: () => moveProblem(-1),
  "/": search,
  Escape: () => (location.hash = "#all"),
};

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target.matches("input")) return main.focus();
  const busy = event.target.matches("input") || document.querySelector("dialog");
  if (busy || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});
addEventListener("hashchange", () => {
  // `search` has drawn the overview already, and drawing it again would take the focus from its box.
  if (!document.activeElement.matches("input") || location.hash !== "#all") route();
});

const started = new Date(run.started).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
document.title = `${run.totals} · ${run.project}`;
document.body.append(
  html(
    "header",
    { class: "top" },
    html("a", { class: "brand", href: "#all" }, "android-replay"),
    html("span", { class: "muted cut spacer" }, `${run.project} · ${started}`),
    html("span", { class: "keys" }, hint(["n", "p"], "problem"), hint(["j", "k"], "step"), hint(["/"], "filter"), hint(["Esc"], "all")),
    html("button", { type: "button", class: "chip", onclick: switchTheme }, "Light / dark"),
  ),
  main,
);
if (!location.hash && finals.length === 1 && finals[0].attempt.status !== "passed") location.replace(linkTo(finals[0].index));
route();

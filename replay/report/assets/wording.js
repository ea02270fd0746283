// What each verdict looks like, and what it means in plain words.

const LOOKS = {
  passed: ["good", "M3 8.5l3.2 3.2L13 4.8"],
  failed: ["bad", "M4 4l8 8M12 4l-8 8"],
  "device trouble": ["device", "M5 2h6v12H5zM2 14L14 2"],
  interrupted: ["device", "M5.5 3.5v9M10.5 3.5v9"],
  flaky: ["warn", "M13 8a5 5 0 1 1-1.8-3.8M12 1.5v3H9"],
  drift: ["warn", "M2 9c2-4.5 4-4.5 6-1s4 3.5 6-1"],
  manual: ["warn", "M8 2.5a2.2 2.2 0 1 0 .01 0M3 13.5c1-4.5 9-4.5 10 0"],
  unchecked: ["quiet", "M8 3a5 5 0 1 0 .01 0"],
  skipped: ["quiet", "M4 8h8"],
};

// By category: what happened, then the names of a failure's `expected` and `seen`.
const FAILURES = {
  "not found": ["The control is not on this screen", "Looked for", "Seen"],
  ambiguous: ["More than one control could be the target", "Looked for", "Seen"],
  conflict: ["The control is in the tree, but a user could not see or reach it", "The tree claims", "The screen shows"],
  unverified: ["What was expected did not show", "Expected", "Seen"],
  "not approved": ["The step was held for a person to approve", "Expected", "Found"],
  app: ["The app crashed, hung or did not start", "Expected", "Seen"],
  device: ["Trouble with the device, which says nothing about the app", "Expected", "Seen"],
  usage: ["The scenario cannot run as it is written", "Expected", "Seen"],
};
const OTHER_FAILURE = ["The scenario stopped with an error", "Expected", "Seen"];

const STEP_HEADLINES = {
  passed: "Passed",
  drift: "Passed, but the app has changed since the recording",
  unchecked: "Done, with no effect to look for",
  manual: "Done by a person",
  skipped: "Skipped",
};

const tone = (status) => LOOKS[status][0];
const failureWords = (failure) => FAILURES[failure.category] ?? OTHER_FAILURE;
const failureStatus = (failure) => (failure.category === "device" ? "device trouble" : "failed");
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const placeOf = (step) => (step?.place ? `${step.place.path}:${step.place.line}` : "");
const driftOf = (step) => step.drift.map((part) => (part === "target" ? step.explanation : step.effect)).join("; ");

function duration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  return seconds < 60 ? `${seconds.toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

function icon(status) {
  const attributes = { class: `icon ${tone(status)}`, viewBox: "0 0 16 16", role: "img", "aria-label": status };
  return svg("svg", attributes, svg("path", { d: LOOKS[status][1] }));
}

const badge = (status, text = status) => html("span", { class: `badge ${tone(status)}` }, text);

// The step that a link to a whole try should open: its failure, or else its first doubt.
function tellingStep(attempt) {
  for (const status of ["failed", "drift", "manual", "unchecked"]) {
    const index = attempt.steps.findIndex((step) => step.status === status);
    if (index >= 0 && (status === "failed" || !attempt.failure)) return index;
  }
  return attempt.status === "passed" ? 0 : attempt.steps.length;
}

const linkTo = (tryIndex, stepIndex = tellingStep(run.tries[tryIndex])) => `#${tryIndex}/${stepIndex}`;

// The run, and what its verdicts mean in plain words.

const run = JSON.parse(document.getElementById("run").textContent);

// By category: what happened, then the names of a failure's `expected` and `seen`.
const FAILURES = {
  "not found": ["The control is not on this screen", "Looked for", "Seen"],
  ambiguous: ["More than one control could be the target", "Looked for", "Seen"],
  conflict: ["The control is in the tree, but a user could not see or reach it", "The tree claims", "The screen shows"],
  unverified: ["The screen is not as expected", "Expected", "Seen"],
  "not approved": ["The step was held for a person to approve", "Expected", "Found"],
  app: ["The app crashed, hung or did not start", "Expected", "Seen"],
  device: ["Trouble with the device, which says nothing about the app", "Expected", "Seen"],
  usage: ["The scenario cannot run as it is written", "Expected", "Seen"],
  audit: ["The audit has findings that are not on the list of known ones", "Expected", "Seen"],
  missing: ["A result is missing from the merged run", "Expected", "Seen"],
};
const OTHER_FAILURE = ["The scenario stopped with an error", "Expected", "Seen"];

const STEP_HEADLINES = {
  passed: "Passed",
  drift: "Passed, but the app has changed since the recording",
  unchecked: "Done, but its outcome could not be checked",
  manual: "Done by a person",
  skipped: "Skipped",
  interrupted: "The run was interrupted in this step",
};

const endsTheTry = (step) => step.blamed || step.status === "interrupted";
// A failure that the test went on past is drawn as a doubt.
const lookOf = (step) => (step.forgiven ? "flaky" : step.status);
const isDead = (step) =>
  step?.point && step.failure?.category === "unverified" && step.changes?.step?.length === 0 && !step.failure.candidates.length;

const failureWords = (failure) => FAILURES[failure.category] ?? OTHER_FAILURE;
const failureStatus = (failure) => (failure.category === "device" ? "device trouble" : "failed");
const placeOf = (step) => (step?.place ? `${step.place.path}:${step.place.line}` : "");
const driftOf = (step) => step.drift.map((part) => (part === "target" ? step.explanation : step.effect)).join("; ");

function duration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  return seconds < 60 ? `${seconds.toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

const isUnchecked = (step) => step.unchecked || step.status === "unchecked";
const isFlaky = (attempt) => attempt.verdict === "flaky";
const sameTest = (one, other) => one.label === other.label && one.path === other.path;

// What is worth seeing of a flaky test is the try that failed.
function tellingTry(index) {
  const attempt = run.tries[index];
  const failed = (other) => other.superseded && other.device === attempt.device && sameTest(other, attempt);
  return isFlaky(attempt) && run.tries.some(failed) ? run.tries.findIndex(failed) : index;
}

// The step that a link to a whole try should open: its failure, or else its first doubt.
function tellingStep(attempt) {
  const doubts = [(step) => step.status === "drift", (step) => step.status === "manual", isUnchecked];
  const tests = attempt.status === "passed" ? [(step) => step.forgiven && isFlaky(attempt), ...doubts] : [endsTheTry];
  const found = tests.map((test) => attempt.steps.findIndex(test)).find((index) => index >= 0);
  return found ?? (attempt.status === "passed" ? 0 : attempt.steps.length);
}

const linkTo = (tryIndex, stepIndex = tellingStep(run.tries[tryIndex])) => `#${tryIndex}/${stepIndex}`;

// The frame of the page, its messages and its keys.

const NOTICE_TONES = { info: "quiet", warning: "warn", error: "bad" };

const standing = html("span", { class: "row spacer" });
const absence = html("p", { class: "banner device", role: "alert", hidden: "" });
const notice = html("div", { role: "status", class: "notice" });

const drawStanding = redrawn(standing, ({ device, busy, mode }) => [
  html("span", { class: "muted cut" }, [device.name, device.model, `API ${device.sdk}`].filter(Boolean).join(" · ")),
  html("span", { class: `badge dot ${mode === "Recording" ? "bad" : "quiet"}` }, mode),
  busy && html("span", { class: "muted activity" }, `${busy}…`),
]);

on("state", ({ device, busy, scenario, paused }) => {
  drawStanding({ device, busy, mode: scenario && !paused ? "Recording" : "Not recording" });
  const trouble = serverGone ? "The studio has ended" : device.absence && `The device has gone away: ${device.absence}`;
  absence.hidden = !trouble;
  absence.textContent = trouble ? `${trouble}. Every step so far is saved.` : "";
});

on("notice", (told) => {
  notice.replaceChildren(told ? html("p", { class: `note ${NOTICE_TONES[told.level]}` }, told.text) : "");
});

const KEYS = {
  i: () => setInspecting(!inspecting),
  "/": () => selectorBox.select(),
  t: () => tree.focus(),
  u: () => send("undo"),
};

addEventListener("keydown", (event) => {
  if (event.key === "Escape") return document.activeElement.blur();
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});

document.body.append(
  html(
    "header",
    { class: "top" },
    html("span", { class: "brand" }, "android-replay studio"),
    standing,
    html("span", { class: "keys" }, hint(["i"], "inspect"), hint(["/"], "selector"), hint(["t"], "tree"), hint(["u"], "undo")),
    html("button", { type: "button", class: "chip", onclick: switchTheme }, "Light / dark"),
  ),
  absence,
  html(
    "main",
    { class: "studio" },
    scenarioColumn,
    html("section", { class: "stage", "aria-label": "Device" }, deviceButtons, glass, hovered, typing),
    inspectorColumn,
  ),
);
scenarioColumn.append(notice);
follow();

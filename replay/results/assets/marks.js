// The signs that the report and the studio share: verdict icons, and marks on a screen.

const LOOKS = {
  passed: ["good", "M3 8.5l3.2 3.2L13 4.8"],
  failed: ["bad", "M4 4l8 8M12 4l-8 8"],
  "device trouble": ["device", "M5 2h6v12H5zM2 14L14 2"],
  interrupted: ["device", "M5.5 3.5v9M10.5 3.5v9"],
  "not run": ["quiet", "M4 8h8"],
  flaky: ["warn", "M13 8a5 5 0 1 1-1.8-3.8M12 1.5v3H9"],
  drift: ["warn", "M2 9c2-4.5 4-4.5 6-1s4 3.5 6-1"],
  manual: ["warn", "M8 2.5a2.2 2.2 0 1 0 .01 0M3 13.5c1-4.5 9-4.5 10 0"],
  unchecked: ["quiet", "M8 3a5 5 0 1 0 .01 0"],
  xfailed: ["quiet", "M4 4l8 8M12 4l-8 8"],
  skipped: ["quiet", "M4 8h8"],
};

const tone = (status) => LOOKS[status][0];

function icon(status) {
  const attributes = { class: `icon ${tone(status)}`, viewBox: "0 0 16 16", role: "img", "aria-label": status };
  return svg("svg", attributes, svg("path", { d: LOOKS[status][1] }));
}

const badge = (status, text = status) => html("span", { class: `badge ${tone(status)}` }, text);

const area = ([left, top, right, bottom]) => (right - left) * (bottom - top);

function boxAttributes([left, top, right, bottom]) {
  return { x: left, y: top, width: Math.max(0, right - left), height: Math.max(0, bottom - top) };
}

function outlined(tag, attributes, kind) {
  return [svg(tag, { ...attributes, class: "halo" }), svg(tag, { ...attributes, class: `mark ${kind}` })];
}

function numberTag(box, number, kind, unit) {
  const side = unit * 6.5;
  const [x, y] = [Math.max(0, box[0]), Math.max(0, box[1] - side)];
  return svg(
    "g",
    { class: `tag ${kind}` },
    svg("rect", { x, y, width: side, height: side, rx: unit }),
    svg("text", { x: x + side / 2, y: y + side / 2, "font-size": unit * 4.6 }, String(number)),
  );
}

// What the report and the review show of a step: lists of facts, and a stored screen with its marks, drawn as SVG in
// the device's own coordinates.

const lines = (items) => html("ul", { class: "lines" }, items);

function editedLines(edits) {
  const line = (kind, sign, text) => text && html("li", { class: kind }, `${sign} ${text}`);
  return lines(edits.map(([gone, come]) => [line("bad", "−", gone), line("good", "+", come)]));
}

function pairs(entries) {
  const pair = ([name, value]) => html("div", {}, html("dt", { class: "caption" }, name), html("dd", {}, value));
  const given = entries.filter(([, value]) => value);
  return given.length > 0 && html("dl", { class: "panel pairs" }, given.map(pair));
}

const grown = ([left, top, right, bottom], by) => [left - by, top - by, right + by, bottom + by];
const sizeOf = (view) => view.size ?? run.screens[view.screen].size;

// A picture that is only linked is lost when the page leaves the run's folder.
function pictureOf(screen, width, height, unit) {
  const words = ["This picture is in the run's folder.", "--reporter html=PATH writes", "a page with all of them."];
  const line = (text, at) => svg("text", { class: "wire-text", x: unit * 4, y: unit * 9 * (at + 1), "font-size": unit * 5 }, text);
  return svg("image", { href: screen.picture, width, height, onerror: ({ target }) => target.replaceWith(...words.map(line)) });
}

// With no pixels kept, the tree stands in for them.
function wireframe(screen, unit) {
  return screen.nodes.map(([box, , text]) =>
    svg(
      "svg",
      boxAttributes(box),
      svg("rect", { class: "wire", width: "100%", height: "100%" }),
      svg("text", { class: "wire-text", x: unit, y: "50%", "font-size": unit * 3.8 }, text),
    ),
  );
}

const candidateKind = (failure, index) => (failure?.category === "conflict" && index === 0 ? "conflict" : "rival");

function drawing(view, failure) {
  const screen = run.screens[view.screen];
  const [width, height] = sizeOf(view);
  const unit = Math.sqrt(width * height) / 145;
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    screen.picture ? pictureOf(screen, width, height, unit) : wireframe(screen, unit),
    (view.candidates ?? []).map((box, index) => [
      outlined("rect", boxAttributes(box), candidateKind(failure, index)),
      numberTag(box, index + 1, candidateKind(failure, index), unit),
    ]),
    (view.marks ?? []).map((box) => outlined("rect", boxAttributes(grown(box, unit * 1.5)), view.markKind)),
    view.box && outlined("rect", boxAttributes(view.box), "target"),
    view.point && touchMark(view, unit),
  );
}

// On a control of ordinary size, two arrows point at the touch from outside, so that its label stays readable.
function touchMark({ point: [x, y], box }, unit) {
  if (!box || box[3] - box[1] > unit * 20) return outlined("circle", { cx: x, cy: y, r: unit * 3 }, "touch");
  const arrow = (edge, length) => `M${x} ${edge}l${-length * 0.7} ${length}h${length * 1.4}z`;
  return outlined("path", { d: arrow(box[1], -unit * 3) + arrow(box[3], unit * 3) }, "touch");
}

// The band of the screen around a box. `ratio` is its width by its height.
function closeUp(view, box, ratio, failure) {
  const [width, height] = sizeOf(view);
  const band = Math.min(height, width / ratio);
  const picture = drawing(view, failure);
  const top = box ? Math.min(Math.max(0, (box[1] + box[3] - band) / 2), height - band) : 0;
  if (box) picture.setAttribute("viewBox", `0 ${top} ${width} ${band}`);
  picture.classList.add("thumbnail");
  return picture;
}

function zoom(view, failure, style) {
  const dialog = html("dialog", { class: "zoom", style, onclick: () => dialog.close(), onclose: () => dialog.remove() });
  dialog.append(drawing(view, failure));
  document.body.append(dialog);
  dialog.showModal();
}

// Returns the element, and a function that points out a box on it, or nothing.
function shot(title, view, failure, readout) {
  const screen = run.screens[view.screen];
  const caption = html("figcaption", { class: "caption cut" }, title, screen && !screen.picture && " (tree only)");
  if (!screen) {
    const missing = html("p", { class: "panel empty" }, "This screen is missing from the run's folder.");
    return { element: html("figure", {}, caption, missing), point() {} };
  }
  const picture = drawing(view, failure);
  const pointer = picture.appendChild(svg("rect", { class: "mark pointed" }));
  const point = (box) => fill(pointer, boxAttributes(box ?? [0, 0, 0, 0]), []);
  function show(node) {
    point(node?.[0]);
    readout.textContent = node?.[1] ?? "";
  }
  function hover(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
    const under = screen.nodes.filter(([box]) => box[0] <= x && x < box[2] && box[1] <= y && y < box[3]);
    show(under.sort((one, other) => area(one[0]) - area(other[0]))[0]);
  }
  const style = { "--ratio": sizeOf(view)[0] / sizeOf(view)[1] };
  const events = { onclick: () => zoom(view, failure, style), onpointermove: hover, onpointerleave: () => show() };
  const button = html("button", { type: "button", "aria-label": `Enlarge: ${title}`, ...events }, picture);
  return { element: html("figure", { class: "shot", style }, caption, button), point };
}

// The dialogs that change, add, move and offer steps, and those for an outcome and the data rows.

const editor = html("dialog", { class: "editor", "aria-labelledby": "editor-title" });

// `actions` are [label, function that sends a command]. After a refusal the dialog stays, with all that was typed.
function showEditor(title, content, actions) {
  const problem = html("p", { class: "note bad", role: "alert", hidden: "" });
  async function submit(event) {
    event.preventDefault();
    if (unanswered) return;
    const sent = actions[event.submitter?.value ?? 0][1]();
    editor.close(); // A step that is taken may ask for a yes, or need Stop.
    if (await sent) return;
    [problem.hidden, problem.textContent] = [false, notice.querySelector("span")?.textContent];
    announce("notice", null);
    editor.showModal();
  }
  const buttons = actions.map(([label], value) => html("button", { value, class: value ? "" : "primary" }, label));
  editor.replaceChildren(
    html(
      "form",
      { onsubmit: submit },
      html("h2", { id: "editor-title" }, title),
      html("div", { class: "fields" }, content),
      problem,
      html("div", { class: "row" }, buttons, button("Cancel", () => editor.close(), { class: "" })),
    ),
  );
  editor.showModal();
}

const told = (error) => announce("notice", { text: capitalised(error.message), level: "error" });

function choice(attributes, entries, chosen) {
  return html("select", attributes, entries.map(([value, text]) => html("option", { value, selected: value === chosen && "" }, text)));
}

// Returns the fields, and a function that gives those which were changed.
function stepFields({ summary, fields }) {
  const controls = new Map();
  function row({ key, label, value, help, takes, choices, selector }) {
    const id = `field-${key}`;
    const control = choices.length
      ? choice({ id }, [["", ""], ...choices.map((one) => [one, one])], value)
      : html("input", { id, value, placeholder: takes, autocomplete: "off", spellcheck: "false", class: selector && "selector" });
    controls.set(key, [control, control.value]);
    const picked = selector && selectorBox.value.trim();
    return html(
      "div",
      { class: "field" },
      html("label", { for: id }, capitalised(spaced(label))),
      control,
      picked && picked !== value && button(`Use ${picked}`, () => (control.value = picked), { class: "small cut" }),
      help && html("small", { class: "muted" }, help.replaceAll("`", "")),
    );
  }
  const content = [
    html("p", { class: "muted" }, summary.replaceAll("`", "")),
    fields.filter(({ common }) => !common).map(row),
    html("details", {}, html("summary", {}, "More options"), html("div", { class: "fields" }, fields.filter(({ common }) => common).map(row))),
  ];
  const changed = () =>
    Object.fromEntries([...controls].filter(([, [control, was]]) => control.value !== was).map(([key, [control]]) => [key, control.value]));
  return [content, changed];
}

async function editStep(where) {
  const [content, changed] = stepFields(await post("step", where));
  showEditor(`Step ${where.number}`, content, [["Save", () => send("edit", { ...where, fields: changed() })]]);
}

// The new step goes in before the one at `index`, or after the `inner` one.
async function addStep(where) {
  const kinds = await post("kinds", {});
  const holder = html("div", { class: "fields" });
  const kind = choice({ id: "field-kind" }, kinds.map(({ key }) => [key, capitalised(spaced(key))]), "wait_for");
  let changed;
  const showKind = latestOnly(async () => {
    const [content, read] = stepFields(await post("step", { kind: kind.value }));
    changed = read;
    holder.replaceChildren(...content.flat());
  });
  kind.addEventListener("change", showKind);
  await showKind();
  const add = (take) => () => send("add", { ...where, kind: kind.value, fields: changed(), take });
  const isHere = !state.paused && where.index === state.scenario.position;
  showEditor(
    "inner" in where ? `New step after ${where.number}` : `New step ${where.index + 1}`,
    [html("div", { class: "field" }, html("label", { for: "field-kind" }, "Kind of step"), kind), holder],
    isHere ? [["Do it and add it", add(true)], ["Only add it", add(false)]] : [["Add it", add(false)]],
  );
}

async function editOutcome(where) {
  const { sections, lines, notes } = await post("outcome", where);
  const readers = new Map();
  function row({ section, text, where: place }, origin) {
    const how = choice({ "aria-label": `Rule for ${text || "the new line"}` }, Object.entries(sections), section);
    const input = html("input", { value: text, "aria-label": `Text of ${text || "the new line"}`, autocomplete: "off" });
    const shown = input.value;
    const remove = button("Remove", () => item.remove(), { "aria-label": `Remove ${text}` });
    const item = html("li", { class: "entry" }, how, input, place && html("small", { class: "muted cut", title: place }, place), remove);
    // An input drops line breaks, so a text that was left alone is sent as it came.
    readers.set(item, () => ({ section: how.value, text: input.value === shown ? text : input.value, origin }));
    return item;
  }
  const list = html("ul", { class: "fields" }, lines.map(row));
  const addLine = () => list.appendChild(row({ section: "key", text: "" }, null)).querySelector("input").focus();
  const advice = "Any other text that the step brings fails it. For a part that varies, write {number}, {time} or {any}; for a variable, ${name}.";
  showEditor(
    `After step ${where.number}`,
    [html("p", { class: "muted" }, advice), list, notes.map((note) => html("p", { class: "muted" }, note)), html("p", {}, button("Add a line", addLine))],
    [["Save", () => send("edit_outcome", { ...where, lines: [...list.children].map((item) => readers.get(item)()) })]],
  );
}

const DESTINATIONS = {
  group: "A group, for one name or condition",
  repeat: "A block that is repeated",
  retry: "A block that is tried again if it fails",
  setup: "The set-up, which is taken first",
  teardown: "The tear-down, which is taken last, even after a failure",
};

const labelledField = (label, control) => html("div", { class: "field" }, html("label", { for: control.id }, label), control);
const lastStep = ({ number }) => html("input", { id: "field-last", type: "number", value: number, min: number, max: state.scenario.steps.length, required: "" });

function moveSteps(where) {
  const [last, into] = [lastStep(where), choice({ id: "field-into" }, Object.entries(DESTINATIONS))];
  const move = async () => (await send("move", { ...where, last: last.valueAsNumber, into: into.value })) && (choose(null), true);
  showEditor(`Move from step ${where.number}`, [labelledField("Up to step", last), labelledField("Into", into)], [["Move", move]]);
}

async function offerSteps(where) {
  const [last, list] = [lastStep(where), html("div", { class: "fields" })];
  const place = ({ file, obstacle }) =>
    html(
      "label",
      {},
      html("input", { type: "checkbox", value: file, checked: !obstacle && "", disabled: Boolean(obstacle) && "" }),
      ` ${file} `,
      html("small", { class: "muted" }, obstacle),
    );
  const look = latestOnly(async () => {
    const say = (text) => [html("p", { class: "muted" }, text)];
    const found = await post("offers", { ...where, last: last.valueAsNumber }).catch((error) => error);
    const none = "No other scenario has a recorded step on that page and lacks this one.";
    list.replaceChildren(...(found.message ? say(capitalised(found.message)) : found.length ? found.map(place) : say(none)));
  });
  last.addEventListener("change", look);
  await look();
  const files = () => [...list.querySelectorAll(":checked")].map((box) => box.value);
  showEditor(
    `Offer step ${where.number} to the scenarios that pass its page`,
    [labelledField("Up to step", last), list],
    [["Add it to these", () => send("offer", { ...where, last: last.valueAsNumber, files: files() })]],
  );
}

async function editData(revision) {
  const { table, file } = await post("data", {});
  if (file) return announce("notice", { text: `The rows are in ${file}. Change them there, as in a spreadsheet.`, level: "info" });
  const grid = html("div", { class: "rows" });
  function cell(text, row, column) {
    const label = row ? `Row ${row}, column ${column + 1}` : `Name of column ${column + 1}`;
    const oninput = ({ target }) => (table[row][column] = target.value);
    return html("input", { value: text, "aria-label": label, placeholder: row ? "" : "variable", autocomplete: "off", oninput });
  }
  const draw = () => grid.replaceChildren(...table.map((cells, row) => html("div", {}, cells.map((text, column) => cell(text, row, column)))));
  const addRow = () => draw(table.push(table[0].map(() => "")));
  const addColumn = () => draw(table.forEach((cells) => cells.push("")));
  if (!table[0].length) addColumn();
  table.length > 1 ? draw() : addRow();
  const advice = "The test runs once for each row. A step uses a cell as ${name}. To remove a row or a column, empty it.";
  showEditor(
    "Data rows",
    [html("p", { class: "muted" }, advice), grid, html("p", { class: "row" }, button("Add a row", addRow), button("Add a column", addColumn))],
    [["Save", () => send("edit_data", { revision, table })]],
  );
}

// The box below the screen, through which text goes into the focused field as one step.

const typedText = html("input", {
  name: "text",
  "aria-label": "Text for the focused field",
  autocomplete: "off",
  oninput: () => (edited = true),
});
const typedSecret = html("input", { type: "checkbox", onchange: showSecrecy });
const typing = html(
  "form",
  { class: "typing", onsubmit: submitText },
  typedText,
  html("label", {}, typedSecret, " Secret"),
  html("button", { class: "small" }, "Type"),
  html("button", { class: "small", name: "enter", title: "Type, then press the keyboard's action key" }, "Type + ↵"),
);
let typingInto;
let edited = false;
// A click may put the focus into a field. Until the device has said, letters are kept, and shown as a secret's would be.
let clicksPending = 0;

function showSecrecy() {
  typedText.type = typedSecret.checked || clicksPending ? "password" : "text";
}

function clearText() {
  [typedText.value, edited] = ["", false];
}

function submitText(event) {
  event.preventDefault();
  const entry = { text: typedText.value, secret: typedSecret.checked, enter: event.submitter?.name === "enter" };
  const seen = clicksPending ? null : frame.number;
  if (entry.secret || clicksPending) clearText();
  edited = false;
  typedText.select();
  send("type", () => ({ ...entry, frame: seen ?? state.frame }));
}

// The box holds the field's text, selected, so that typing replaces it.
function followField() {
  const { field } = frame;
  if (clicksPending) return;
  for (const control of typing.elements) control.disabled = !field && control !== typedText;
  typedSecret.disabled ||= field.secret;
  const [former, typedAhead] = [typingInto, typingInto === undefined && edited];
  typingInto = field ? `${field.secret} ${field.name}` : null;
  if (former === typingInto) return;
  if (typedAhead && !field) announce("notice", { text: "No text field has the focus, so nothing was typed.", level: "warning" });
  typedText.placeholder = field ? `Text for ${field.name}` : "Click a text field to type into it";
  typedText.readOnly = !field;
  typedSecret.checked = Boolean(field?.secret);
  if (!(typedAhead && field)) {
    clearText();
    typedText.value = field?.text ?? "";
  }
  showSecrecy();
  const isFree = document.activeElement === typedText || !document.activeElement.matches("input");
  if (field && isFree && !edited) typedText.select();
  if (field && isFree) typedText.focus();
}

on("frame", followField);
on("touch", async (done) => {
  clicksPending++;
  typingInto = undefined;
  clearText();
  for (const control of typing.elements) control.disabled = false;
  [typedText.readOnly, typedSecret.checked] = [false, false];
  showSecrecy();
  typedText.focus();
  await done;
  const answered = state.frame;
  while (frame.number < answered && !serverGone) await pause(20);
  clicksPending--;
  followField();
});

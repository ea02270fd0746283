// The box below the screen, through which text goes into the focused field as one step.

const typedText = html("input", { name: "text", "aria-label": "Text for the focused field", autocomplete: "off" });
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

function showSecrecy() {
  typedText.type = typedSecret.checked ? "password" : "text";
}

async function submitText(event) {
  event.preventDefault();
  const entry = { text: typedText.value, secret: typedSecret.checked, enter: event.submitter?.name === "enter" };
  if ((await send("type", entry)) && entry.secret) typedText.value = "";
}

on("frame", ({ field }) => {
  for (const control of typing.elements) control.disabled = !field;
  typedSecret.disabled ||= field.secret;
  if (typingInto === (typingInto = field ? `${field.secret} ${field.name}` : null)) return;
  typedText.placeholder = field ? `Text for ${field.name}` : "Click a text field to type into it";
  typedText.value = field?.text ?? "";
  typedSecret.checked = Boolean(field?.secret);
  showSecrecy();
  if (field && !document.activeElement.matches("input")) typedText.focus();
});

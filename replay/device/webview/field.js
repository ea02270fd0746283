// Selects all that the focused field holds, so that a text takes its place. False if another field has the focus.
(id, isPassword) => {
  let field = document.hasFocus() ? document.activeElement : null;
  while (field && field.shadowRoot && field.shadowRoot.activeElement) field = field.shadowRoot.activeElement;
  if (!field || (field.getAttribute("id") || "") !== id || (field.type === "password" && !isPassword)) return false;
  if (field.isContentEditable) getSelection().selectAllChildren(field);
  else if (field.matches("input, textarea")) field.select();
  else return false;
  return true;
}

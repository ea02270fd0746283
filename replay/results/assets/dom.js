// Building elements. Children that are not nodes become text nodes, so nothing from a run is ever read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((entry) => element.style.setProperty(...entry));
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function command(text) {
  const code = html("code", {}, text);
  const button = html("button", { type: "button", "aria-label": `Copy ${text}`, onclick: copy }, "Copy");
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // Some browsers keep the clipboard from a page on disk.
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }
  return html("div", { class: "command" }, code, button);
}

// `pages` is a list of [title, function that builds the content].
function tabs(pages) {
  const panel = html("div", { role: "tabpanel", tabindex: 0 });
  const buttons = pages.map(([title], index) =>
    html("button", { type: "button", role: "tab", onclick: () => choose(index), onkeydown: (e) => move(e, index) }, title),
  );
  function choose(chosen) {
    buttons.forEach((button, index) => {
      button.setAttribute("aria-selected", index === chosen);
      button.tabIndex = index === chosen ? 0 : -1;
    });
    panel.setAttribute("aria-label", pages[chosen][0]);
    panel.replaceChildren(html("div", {}, pages[chosen][1]()));
  }
  function move(event, index) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = (index + step + pages.length) % pages.length;
    choose(next);
    buttons[next].focus();
  }
  choose(0);
  return html("div", { class: "panel" }, html("div", { role: "tablist" }, buttons), panel);
}

// The first few items, and a button that shows the rest.
function someOf(items, most, build) {
  if (items.length <= most + 1) return items.map(build);
  const more = html("button", { type: "button", class: "chip", onclick: expand }, `${items.length - most} more`);
  function expand() {
    const rest = items.slice(most).map(build);
    more.replaceWith(...rest);
    (rest[0].querySelector("a") ?? rest[0]).focus();
  }
  return [items.slice(0, most).map(build), more];
}

const THEME = "android-replay theme";

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME, dataset.theme));
}

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // A browser may deny storage to a page on disk, or in a CI service's frame.
  }
}

withStorage((storage) => storage.getItem(THEME) && (document.documentElement.dataset.theme = storage.getItem(THEME)));

const hint = (keys, meaning) => html("span", {}, keys.map((key) => html("kbd", {}, key)), meaning);
// Only a plain word, since a name such as com.example.shop must stay as it is.
const capitalised = (text) => text.replace(/^[a-z](?=[a-z]*[,:]?( |$))/, (letter) => letter.toUpperCase());
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// What one frame shows, as a flat list of nodes in CSS pixels. It changes nothing in the page, and a password's
// characters never leave it. The syntax is that of 2017, which the WebViews of old phones run.
(selectors, mostElements, mostDepth) => {
  const ROLES = {
    button: "Button", checkbox: "CheckBox", menuitemcheckbox: "CheckBox", radio: "RadioButton",
    menuitemradio: "RadioButton", switch: "ToggleButton", slider: "SeekBar", combobox: "Spinner", img: "Image",
    progressbar: "ProgressBar", list: "ListView", listbox: "ListView", table: "GridView", grid: "GridView",
    tablist: "TabWidget",
  };
  const TAGS = {
    button: "button", summary: "button", select: "combobox", textarea: "textbox", img: "img", svg: "img",
    progress: "progressbar", meter: "progressbar", ul: "list", ol: "list", table: "table", canvas: "canvas",
    video: "canvas", option: "option", iframe: "frame", frame: "frame",
  };
  const INPUTS = {
    button: "button", submit: "button", reset: "button", image: "button", file: "button", color: "button",
    checkbox: "checkbox", radio: "radio", range: "slider", date: "combobox", time: "combobox", month: "combobox",
    week: "combobox", "datetime-local": "combobox",
  };
  const CHECKABLE = /^(menuitem)?(checkbox|radio)$|^switch$/;
  const TOUCHABLE = /^(button|link|tab|menuitem|option|treeitem|slider|combobox|textbox)$/;
  const SECRET = /\b((current|new)-password|one-time-code|cc-number|cc-csc)\b/;
  const FORM_CONTROL = "input, select, textarea";
  const VIEWPORT = [0, 0, Math.max(innerWidth, visualViewport.width), Math.max(innerHeight, visualViewport.height)];

  const boxOf = (rect) => [rect.left, rect.top, rect.right, rect.bottom];
  const cut = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
  // One pixel is how a page hides a text that is for screen readers.
  const isEmpty = (box) => box[2] - box[0] <= 1 || box[3] - box[1] <= 1;
  const holds = (box, x, y) => box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3];
  const union = (boxes) => {
    const full = boxes.filter((box) => !isEmpty(box));
    const join = (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
    return full.length ? full.reduce(join) : [0, 0, 0, 0];
  };
  const tidy = (text) => (text || "").replace(/\s+/g, " ").trim();
  const labelOf = (option) => tidy(option.label);

  const invalid = selectors.filter((selector) => {
    try {
      return document.createDocumentFragment().querySelector(selector);
    } catch (error) {
      return true;
    }
  });
  const valid = selectors.filter((selector) => !invalid.includes(selector));
  const fitting = (element) => valid.filter((selector) => Element.prototype.matches.call(element, selector));

  let focused = document.hasFocus() ? document.activeElement : null;
  while (focused && focused.shadowRoot && focused.shadowRoot.activeElement) focused = focused.shadowRoot.activeElement;

  const parents = new Map(); // Of each element, as it is drawn: through shadow roots and slots.
  const nodeOf = new Map(); // The first node that each element gave.
  const isInside = (inner, outer) => {
    while (inner && inner !== outer) inner = parents.get(inner) || inner.parentElement;
    return Boolean(inner);
  };

  function childrenOf(element, style) {
    if (style.contentVisibility === "hidden") return [];
    if (element.localName === "slot" && element.assignedNodes().length) return element.assignedNodes();
    // Some frameworks give an element a `childNodes` of its own, to imitate a shadow root.
    const children = Array.from(Reflect.get(Node.prototype, "childNodes", element.shadowRoot || element));
    const isShut = element.localName === "details" && !element.open;
    return isShut ? children.filter((child) => child.localName === "summary") : children;
  }

  function roleOf(element) {
    const tag = element.localName, stated = tidy(element.getAttribute("role")).split(" ")[0];
    if (tag === "input") return stated === "switch" ? stated : INPUTS[element.type] || "textbox";
    if (tag === "textarea" || (element.isContentEditable && element.hasAttribute("contenteditable"))) return "textbox";
    if (tag === "select" && element.options.length && element.options[0].offsetHeight) return "listbox";
    if (TAGS[tag] === "frame" || TAGS[tag] === "canvas") return TAGS[tag];
    return stated || (tag === "a" && element.hasAttribute("href") ? "link" : TAGS[tag] || "");
  }

  function statedName(element) {
    const ids = tidy(element.getAttribute("aria-labelledby")).split(" ");
    const labels = ids.map((id) => id && element.getRootNode().getElementById(id)).filter(Boolean);
    return tidy(labels.map((label) => label.textContent).join(" ")) || tidy(element.getAttribute("aria-label"));
  }

  function hiddenName(element) {
    const picture = element.querySelector("[alt], [aria-label]");
    const inner = picture && (picture.getAttribute("alt") || picture.getAttribute("aria-label"));
    const words = Array.from(element.childNodes).filter((one) => !one.matches || !one.matches("[aria-hidden], style"));
    const text = words.map((one) => (one.nodeType === Node.COMMENT_NODE ? "" : one.textContent)).join("");
    return tidy(element.getAttribute("alt") || element.getAttribute("title") || inner || text);
  }

  // `aria-hidden` marks icons and the page behind a dialog, but also labels that a user does read.
  function isDecoration(element, style, own) {
    if (element.getAttribute("aria-hidden") !== "true") return false;
    const isIcon = /icon|symbol|awesome/i.test(style.fontFamily) || tidy(element.textContent).length < 2;
    return isIcon || own[3] - own[1] > innerHeight / 2 || Boolean(element.querySelector(`a, button, ${FORM_CONTROL}`));
  }

  // A framework's root listens for every kind of event, and is no control.
  function hasHandler(element, style, outerStyle) {
    if (element === document.body || element === document.documentElement) return false;
    if (element.onclick || (style.cursor === "pointer" && outerStyle.cursor !== "pointer")) return true;
    const listeners = getEventListeners(element);
    return Boolean(listeners.click || listeners.mousedown || listeners.mouseup) && Object.keys(listeners).length < 10;
  }

  // A positioned element escapes the ancestors that do not contain it, so each kind has a clip of its own.
  function clipsInside(element, style, own, clips) {
    const isTop = style.position === "fixed" && element.matches("dialog, [popover]");
    const outer = isTop ? VIEWPORT : clips[style.position] || clips.flow;
    const isViewport = element === document.documentElement ||
      (element === document.body && getComputedStyle(document.documentElement).overflow === "visible");
    const canClip = !isViewport && !/^(inline|contents)$/.test(style.display);
    const [across, down] = [style.overflowX, style.overflowY].map((overflow) => canClip && overflow !== "visible");
    const inner = cut(outer, own.map((edge, side) => ((side % 2 ? down : across) ? edge : outer[side])));
    const holdsAll = style.transform !== "none" || /paint|layout|strict|content/.test(style.contain);
    const scrolls = canClip && (
      (/auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 1) ||
      (/auto|scroll/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 1));
    const absolute = holdsAll || style.position !== "static" ? inner : clips.absolute;
    return { outer, scrolls, flow: inner, absolute, fixed: holdsAll ? inner : clips.fixed };
  }

  function runOf(text, element, style, clip) {
    const range = document.createRange();
    range.selectNodeContents(text);
    const whole = boxOf(range.getBoundingClientRect());
    let words = text.data;
    if (style.webkitTextSecurity && style.webkitTextSecurity !== "none") words = words.replace(/\S/g, "•");
    if (style.textTransform === "uppercase") words = words.toUpperCase();
    if (style.textTransform === "lowercase") words = words.toLowerCase();
    if (style.textTransform === "capitalize") words = words.replace(/(^|\s)\S/g, (first) => first.toUpperCase());
    const isPushedOut = style.overflow === "hidden" && Math.abs(parseFloat(style.textIndent)) > element.clientWidth;
    if (words.trim() && (isEmpty(whole) || isPushedOut || style.visibility !== "visible")) return [];
    return [{ isRun: true, element, words, box: words.trim() ? cut(whole, clip) : [0, 0, 0, 0], parts: [] }];
  }

  function joined(runs, element) {
    const text = tidy(runs.map((run) => run.words).join(""));
    const children = [].concat(...runs.map((run) => run.parts));
    return { kind: "TextView", element, text, box: union(runs.map((run) => run.box)), children };
  }

  function withRunsJoined(items, element) {
    const nodes = [];
    let runs = [];
    for (const item of [...items, null]) {
      if (item && item.isRun) {
        runs.push(item);
        continue;
      }
      const leaf = joined(runs, element);
      nodes.push(...(leaf.text ? [leaf] : leaf.children), ...(item ? [item] : []));
      runs = [];
    }
    return nodes;
  }

  // The box or radio button that a label is drawn for: one that lies in it, or that the page hides and draws anew.
  function toggleOf(element) {
    const input = element.localName === "label" && element.control;
    if (!input || !CHECKABLE.test(input.type)) return null;
    const rect = input.getBoundingClientRect(), style = getComputedStyle(input);
    const isHidden = isEmpty(boxOf(rect)) || rect.right < 0 || style.opacity === "0" || style.visibility !== "visible";
    return isHidden || element.contains(input) ? input : null;
  }

  function describeField(node, element, style) {
    const isMasked = element.type === "password" || (style.webkitTextSecurity || "none") !== "none";
    const value = String(element.matches(FORM_CONTROL) ? element.value : element.innerText.replace(/\n$/, ""));
    const label = element.labels && element.labels[0];
    const ownWords = label && Array.from(label.childNodes).filter((one) => !one.contains(element));
    node.kind = "EditText";
    node.text = isMasked ? "•".repeat(value.length) : value;
    node.password = isMasked || SECRET.test(element.getAttribute("autocomplete") || "");
    node.hint = statedName(element) || tidy(label && ownWords.map((one) => one.textContent).join("")) ||
      tidy(element.getAttribute("placeholder") || element.getAttribute("title"));
  }

  function describeFrame(node, element, style, own) {
    const scale = (own[2] - own[0]) / (element.offsetWidth || 1);
    const left = own[0] + scale * (element.clientLeft + parseFloat(style.paddingLeft));
    const top = own[1] + scale * (element.clientTop + parseFloat(style.paddingTop));
    node.frame = { number: numberIn(window, element.contentWindow), left, top, scale };
  }

  function numberIn(outer, inner) {
    for (let number = 0; outer[number]; number++) if (outer[number] === inner) return number;
    return -1;
  }

  function describeStates(node, element, role) {
    const stated = (name) => element.getAttribute(`aria-${name}`) === "true";
    node.checkable = CHECKABLE.test(role) || element.hasAttribute("aria-pressed");
    node.checked = node.checkable && (element.checked === true || stated("checked") || stated("pressed"));
    node.selected = element.selected === true || stated("selected");
    node.disabled = element.matches(":disabled") || stated("disabled");
    node.focusable = element.tabIndex >= 0;
    node.focused = element === focused && node.clickable;
  }

  // The runs of text and the nodes that an element gives, whether or not they are scrolled into view.
  function visit(element, outerStyle, outerClips, isMute, depth) {
    if (parents.size > mostElements || depth > mostDepth) throw new RangeError("the page is too large");
    const style = getComputedStyle(element), tag = element.localName;
    const isClear = style.opacity === "0", isNative = element.matches(FORM_CONTROL);
    if (style.display === "none" || (isClear && !isNative) || tag === "noscript") return [];
    if (tag === "br") return [{ isRun: true, element, words: " ", box: [0, 0, 0, 0], parts: [] }];
    if (isNative && Array.from(element.labels || []).some((label) => toggleOf(label) && label.offsetWidth)) return [];
    const own = boxOf(element.getBoundingClientRect()), clips = clipsInside(element, style, own, outerClips);
    const isForReaders = style.clip !== "auto" && /^rect\((\d)px,? \1px,? \1px,? \1px\)$/.test(style.clip);
    const isSqueezed = style.overflow === "hidden" && style.position === "absolute" && isEmpty(own);
    if ((isForReaders && /absolute|fixed/.test(style.position)) || isSqueezed) return [];
    isMute = isMute || element.hasAttribute("inert") || isDecoration(element, style, own);
    const toggle = toggleOf(element), subject = toggle || element, shows = style.visibility === "visible";
    const role = shows ? roleOf(subject) : "";
    const isLeaf = (isNative && role !== "listbox") || /^(textbox|img|canvas|frame|progressbar)$/.test(role);
    const items = [];
    for (const child of isLeaf ? [] : childrenOf(element, style)) {
      if (child.nodeType === Node.TEXT_NODE && !isMute) {
        items.push(...runOf(child, element, style, clips.flow));
      } else if (child.nodeType === Node.ELEMENT_NODE) {
        parents.set(child, element);
        for (const item of visit(child, style, clips, isMute, depth + 1)) items.push(item);
      }
    }
    const css = shows ? [...fitting(element), ...(toggle ? fitting(toggle) : [])] : [];
    const box = shows ? cut(own, clips.outer) : [0, 0, 0, 0], id = subject.getAttribute("id") || "";
    const clickable = shows && !isMute &&
      (TOUCHABLE.test(role) || CHECKABLE.test(role) || hasHandler(element, style, outerStyle));
    const desc = isMute ? "" : statedName(subject) || (role === "img" ? hiddenName(element) : "");
    const isDrawn = role === "canvas" || role === "frame" || role === "progressbar" || (role === "img" && desc);
    const isToast = /fixed|absolute/.test(style.position) &&
      /toast|snack-?bar/i.test(`${tag} ${element.getAttribute("class")}`);
    const isPlain = !(clickable || isDrawn || isToast || clips.scrolls || desc || (ROLES[role] && role !== "img"));
    const onlyText = items.every((item) => item.isRun);
    const isInline = style.display === "inline" || style.display === "contents" || !items.length;
    if (isPlain && onlyText && isInline && !(id && items.length)) {
      const whole = joined(items, element);
      const part = Object.assign(whole, { css, box: union([box, whole.box]), isPart: true });
      const parts = css.length ? [part] : whole.children;
      const gap = style.display === "inline" || items.length ? "" : " ";
      const words = items.map((item) => item.words).join("") || gap;
      return [{ isRun: true, element, words, box: union(items.map((item) => item.box)), parts }];
    }
    const kind = isMute ? "View" : ROLES[role] || (isToast ? "Toast" : "View");
    const node = { kind, element, id, desc, box, css, clickable, scrollable: clips.scrolls, isDrawn };
    node.children = withRunsJoined(items, element);
    const [first, second] = node.children;
    if (isPlain && !id && !css.length && !second && !onlyText) return node.children;
    // The box around a link that runs on to the next line holds other words, so its longest piece stands for it.
    const lines = clickable && onlyText ? Array.from(element.getClientRects(), (line) => cut(boxOf(line), clips.outer)) : [];
    if (lines.length > 1) {
      node.box = lines.filter((line) => !isEmpty(line)).sort((a, b) => b[2] - b[0] - (a[2] - a[0]))[0] || box;
      Object.assign(node, { desc: desc || (first && first.text) || "", children: [] });
    } else if (onlyText && first && !first.isPart && role !== "link" && !clips.scrolls) {
      Object.assign(node, { text: first.text, children: first.children, box: union([box, first.box]) });
      if (kind === "View") node.kind = "TextView";
    }
    describeStates(node, subject, role);
    if (role === "textbox") describeField(node, element, style);
    else if (role === "frame") describeFrame(node, element, style, own);
    else if (tag === "option") node.text = labelOf(element);
    else if (tag === "select" && isLeaf && !isClear) node.text = Array.from(element.selectedOptions, labelOf).join(", ");
    else if (tag === "input" && /button|combobox/.test(role) && element.type !== "file") node.text = tidy(element.value);
    if (role === "link" && !node.desc) node.desc = onlyText && first ? first.text : "";
    if (role === "textbox" || node.desc === node.text) node.desc = "";
    if (clickable && !isNative && !(node.text || node.desc || node.hint || node.children.some((one) => !one.isPart))) {
      node.desc = hiddenName(element);
    }
    nodeOf.set(element, node);
    return [node];
  }

  // What the browser finds above a node. A text is covered only by what is painted; a control by all that takes touches.
  function coversOf(node) {
    const element = node.element, [left, top, right, bottom] = node.box, takesTouch = node.clickable || node.frame;
    if (getComputedStyle(element).pointerEvents === "none") return [];
    const shares = node.frame ? [0.05, 0.25, 0.5, 0.75, 0.95] : takesTouch ? [0.15, 0.5, 0.85] : [0.5];
    const covers = new Map(), lines = Array.from(element.getClientRects(), boxOf);
    for (const x of shares.map((share) => left + share * (right - left))) {
      for (const y of shares.map((share) => top + share * (bottom - top))) {
        if (!lines.some((line) => holds(line, x, y))) continue;
        const stack = element.getRootNode().elementsFromPoint(x, y);
        const depth = stack.findIndex((one) => isInside(one, element));
        for (const other of stack.slice(0, depth < 0 ? 1 : depth).map((one) => innermost(one, element, x, y))) {
          const style = getComputedStyle(other);
          const isPainted = !/^rgba\(.*, 0\)$/.test(style.backgroundColor) || other.localName === "img";
          const label = other.closest("label");
          const standsIn = (label && label.control === element) || other === element.control ||
            (style.opacity === "0" && other.matches(FORM_CONTROL));
          const isHolder = isInside(element, other); // Above the element, only what it generates can take the touch.
          if (standsIn || (isHolder ? depth < 0 || !takesTouch : !(takesTouch || isPainted))) continue;
          const box = boxOf(other.getBoundingClientRect());
          covers.set(other, holds(box, x, y) && !isHolder ? box : node.box);
        }
      }
    }
    return Array.from(covers, ([other, box]) => ({ box, name: `the element ${nameOf(other)}`, other }));
  }

  // The browser names the host of a shadow root for whatever lies in that.
  function innermost(host, under, x, y) {
    const inner = host.shadowRoot && !isInside(under, host) && host.shadowRoot.elementFromPoint(x, y);
    return inner && inner !== host && isInside(inner, host) ? innermost(inner, under, x, y) : host;
  }

  function nameOf(element) {
    const id = element.getAttribute("id");
    return element.localName + (id ? `#${id}` : element.classList.length ? `.${element.classList[0]}` : "");
  }

  // Keeps what is in view. A node that a list does not clip, such as a dialog written inside it, moves to the top.
  function prune(node, view, top) {
    const kept = [];
    node.children.forEach((child, index) => {
      Object.assign(child, { index, parent: node });
      prune(child, child.scrollable ? child.box : view, top);
      const isSized = (child.clickable || child.scrollable || (child.css || []).length) && !isEmpty(child.box);
      if (!isSized) child.box = union([child.box, ...child.children.map((one) => one.box)]);
      const says = child.text || child.desc || child.clickable || child.isDrawn || (child.css || []).length;
      if (isEmpty(child.box) || !(says || child.children.length)) return;
      const escapes = cut(child.box, view).some((edge, side) => Math.abs(edge - child.box[side]) > 2);
      if (escapes && !child.isPart) top.push(child);
      else kept.push(child);
    });
    node.children = kept;
  }

  // Android tells which of two siblings is on top by a number, and a saved screen keeps that.
  function raise(cover, under) {
    const branches = new Map();
    for (let one = under; one.parent; one = one.parent) branches.set(one.parent, one);
    let element = cover;
    while (element && !nodeOf.has(element)) element = parents.get(element);
    let upper = nodeOf.get(element);
    while (upper && upper.parent && !branches.has(upper.parent)) upper = upper.parent;
    const lower = upper && branches.get(upper.parent);
    if (lower && lower !== upper) upper.order = Math.max(upper.order || 1, (lower.order || 1) + 1);
  }

  const root = document.documentElement, scroller = document.scrollingElement || root;
  const everywhere = { flow: VIEWPORT, absolute: VIEWPORT, fixed: VIEWPORT };
  const items = root ? visit(root, getComputedStyle(root), everywhere, false, 0) : [];
  const page = { children: withRunsJoined(items, root) }, escaped = [], nodes = [];
  prune(page, VIEWPORT, escaped);
  escaped.forEach((node) => page.children.push(Object.assign(node, { parent: page, index: page.children.length })));
  (function list(holder) {
    for (const node of holder.children) {
      node.number = nodes.push(node) - 1;
      node.covers = node.text || node.desc || node.clickable || node.frame || (node.css || []).length ? coversOf(node) : [];
      node.covers.forEach((cover) => raise(cover.other, node));
      list(node);
    }
  })(page);

  const path = [];
  for (let inner = window; inner !== inner.parent; inner = inner.parent) path.unshift(numberIn(inner.parent, inner));
  const locks = (element) => element && /hidden|clip/.test(getComputedStyle(element).overflowY);
  const isLong = Boolean(scroller) && scroller.scrollHeight > scroller.clientHeight + 1;
  const isWide = Boolean(scroller) && scroller.scrollWidth > visualViewport.width + 1;
  return {
    path,
    invalid,
    left: visualViewport.offsetLeft,
    top: visualViewport.offsetTop,
    width: visualViewport.width,
    scrollable: (isLong && !locks(root) && !locks(document.body)) || isWide,
    nodes: nodes.map((node) => Object.assign({}, node, {
      element: undefined,
      children: undefined,
      parent: node.parent === page ? -1 : node.parent.number,
      covers: node.covers.map(({ box, name }) => ({ box, name })),
    })),
  };
}

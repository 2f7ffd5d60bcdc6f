// Building elements. Text only ever becomes text nodes, so nothing in a log can become markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | (() => void)>} Props */

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} node
 * @param {Props} props Attributes, `--custom` style properties, and `onclick`-like listeners.
 * @param {(Child | Child[])[]} children
 */
function filled(node, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value === undefined || value === false) continue;
    else if (name.startsWith("--")) node.style.setProperty(name, String(value));
    else node.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat()) {
    if (child || child === 0) node.append(typeof child === "number" ? String(child) : child);
  }
  return node;
}

/**
 * An HTML element, named as `tag.class.class`.
 * @param {string} name
 * @param {Props} props
 * @param {(Child | Child[])[]} children
 */
export function h(name, props = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  return filled(node, props, children);
}

/** Text that wraps after a colon or a slash, sooner than inside a word. @param {string} text */
export function breakable(text) {
  return text.split(/(?<=[:/\\])/).flatMap((part, i) => (i ? [h("wbr"), part] : [part]));
}

/**
 * An SVG element.
 * @param {string} tag
 * @param {Props} props
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, props, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * Sets the attributes that differ. Setting one to its own value can restyle all that is inside.
 * @param {Element} node
 * @param {Record<string, string>} attributes
 */
export function update(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
}

/** @type {WeakMap<Element, unknown[]>} */
const painted = new WeakMap();

/**
 * Fills `node` anew, unless it was last filled for the same `key`.
 * @param {HTMLElement} node
 * @param {unknown[]} key
 * @param {() => (Child | Child[])[]} build
 */
export function paint(node, key, build) {
  if (painted.get(node)?.every((part, i) => part === key[i])) return;
  painted.set(node, key);
  patch(node, h("div", {}, ...build()));
}

/**
 * Gives `node` the children of `fresh`. Those that are alike stay, and so need no styling or
 * layout. A button never stays, because its listener may differ.
 * @param {Node} node
 * @param {Node} fresh
 */
function patch(node, fresh) {
  const olds = [...node.childNodes];
  const news = [...fresh.childNodes];
  news.forEach((child, i) => {
    const old = olds[i];
    if (!old) node.appendChild(child);
    else if (old.nodeName !== "BUTTON" && old.cloneNode().isEqualNode(child.cloneNode())) patch(old, child);
    else old.replaceWith(child);
  });
  for (const old of olds.slice(news.length)) old.remove();
}

/**
 * Marks those of `node`'s links that lead to `step` as current.
 * @param {HTMLElement} node
 * @param {number} step
 */
export function markCurrent(node, step) {
  for (const link of node.querySelectorAll("[data-step]")) {
    link.ariaCurrent = link.getAttribute("data-step") === String(step) ? "true" : null;
  }
}

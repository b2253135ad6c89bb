// Builds elements. Every string becomes a text node, so nothing from a game is ever read as HTML.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {string | Attributes} attributes A string is the class.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(all)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {string} tag
 * @param {string | Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {string | Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string | Attributes} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  const element = html("button", attributes, ...children);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, Map<unknown, HTMLElement>>} */
const listed = new WeakMap();

/**
 * Makes the children of `parent` follow `items`. An element stays while its key does, and so keeps its focus and clicks.
 *
 * @template T
 * @param {Element} parent
 * @param {T[]} items
 * @param {(item: T) => unknown} keyOf
 * @param {(item: T) => HTMLElement} make
 * @param {(element: HTMLElement, item: T) => void} [update]
 */
export function list(parent, items, keyOf, make, update) {
  const old = listed.get(parent) ?? new Map();
  const now = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const element = old.get(key) ?? make(item);
    update?.(element, item);
    now.set(key, element);
  }
  for (const [key, element] of old) if (!now.has(key)) element.remove();
  let next = parent.firstChild;
  for (const element of now.values()) {
    if (element === next) next = element.nextSibling;
    else parent.insertBefore(element, next);
  }
  listed.set(parent, now);
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Gives `parent` new children, unless it has those for `version` already.
 *
 * @param {Element} parent
 * @param {string} version
 * @param {() => Child[]} make
 */
export function refill(parent, version, make) {
  if (shown.get(parent) === version) return;
  shown.set(parent, version);
  parent.replaceChildren();
  fill(parent, {}, make());
}

/**
 * How many items at the start of a sorted list pass `test`.
 *
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} test
 */
export function countWhile(items, test) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

// Building elements. Strings always become text nodes, so no name can turn into markup.

export const byId = (id) => document.getElementById(id);

export function html(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const heading = (text) => html("h2", { className: "heading" }, text);

/** Fill a select from pairs of a value and its words, and choose `wanted` if it is among them. */
export function fillSelect(select, pairs, wanted) {
  const option = ([value, text]) => html("option", { value, selected: value === wanted }, text);
  select.replaceChildren(...pairs.map(option));
  return select;
}

export function inSeatColour(element, seat) {
  if (seat >= 0) element.style.setProperty("--seat", `var(--seat-${seat})`);
  return element;
}

/** Whether a key press is the page's to act on, and not a field's, a dialog's or the browser's. */
export const isShortcut = (event) =>
  !(event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) &&
  !event.target.closest("select, input:not([type=range]), dialog") &&
  !byId("menu").matches(":popover-open");

/** The item that is `steps` after one in a list, going round. From outside the list, an end. */
export function beside(items, item, steps) {
  const at = items.indexOf(item);
  return items.at(at < 0 ? Math.min(steps, 0) : (at + steps) % items.length);
}

export const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export const inWords = (value) =>
  ({ true: "on", false: "off" })[value] ?? `${value}`.replaceAll(/[-_]/g, " ");
export const percent = (share) => `${Math.round(share * 100)}%`;
export const sentenceCase = (text) => text.charAt(0).toUpperCase() + text.slice(1);

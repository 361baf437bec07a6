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

export const percent = (share) => `${Math.round(share * 100)}%`;
export const sentenceCase = (text) => text.charAt(0).toUpperCase() + text.slice(1);

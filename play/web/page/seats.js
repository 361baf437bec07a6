// The form's seats: who plays each, and with which piece.

import { byId, fillSelect, html, inSeatColour } from "./dom.js";

const PERSON = "";

const selects = (kind) => [...byId("seats").querySelectorAll(`select.${kind}`)];

/** A select, and under it what its value means. */
function explained(properties, pairs, wanted, meanings) {
  const select = fillSelect(html("select", properties), pairs, wanted);
  const meaning = html("small", {}, meanings[select.value] ?? "");
  return [select, meaning];
}

/** Draw the seats for a form, keeping what has been chosen. `changed` is the select just used. */
export function showSeats(form, changed) {
  const [agents, pieces] = ["agent", "piece"].map((kind) => selects(kind).map((s) => s.value));
  const at = selects(changed?.className).indexOf(changed);
  if (!form.cooperative) {
    const own = changed?.matches(".agent") && changed.value === PERSON ? at : agents.indexOf(PERSON);
    agents.forEach((name, seat) => name === PERSON && seat !== own && (agents[seat] = undefined));
  }
  if (agents.indexOf(PERSON) >= form.seats || !agents.length) agents[0] = PERSON;
  if (changed?.matches(".piece")) {
    pieces.forEach((name, seat) => name === changed.value && seat !== at && (pieces[seat] = ""));
  }
  const cards = Array.from({ length: form.seats }, (_, seat) =>
    seatCard(form, seat, agents[seat] ?? form.usual, pieces[seat]),
  );
  byId("seats").replaceChildren(...cards);
  byId("seats").onchange = ({ target }) => showSeats(form, target);
  if (changed) selects(changed.className)[at].focus();

  const all = byId("all-others");
  fillSelect(all, [["", "All others…"], ...form.agents.map((name) => [name, name])]);
  all.onchange = () => {
    for (const select of selects("agent")) if (select.value && all.value) select.value = all.value;
    showSeats(form);
  };
}

function seatCard(form, seat, agent, piece) {
  const who = { className: "agent", ariaLabel: `Who plays seat ${seat}` };
  const agents = [[PERSON, "You"], ...form.agents.map((name) => [name, name])];
  const card = html("div", { className: "seat" }, html("b", {}, `Player ${seat}`));
  const field = form.fields.find((each) => each.per_seat);
  card.append(html("div", {}, ...explained(who, agents, agent, form.meanings)));
  if (field) {
    const which = { className: "piece", ariaLabel: `Seat ${seat}'s hero` };
    const pieces = [["", "any hero"], ...field.choices.map((name) => [name, name])];
    const meanings = Object.fromEntries(field.choices.map((name, n) => [name, field.meanings[n]]));
    card.append(html("div", {}, ...explained(which, pieces, piece, meanings)));
  }
  return inSeatColour(card, seat);
}

/** The person's seats are `null`, and so are the pieces that the seed is to draw. */
export function seating(form) {
  const [agents, pieces] = ["agent", "piece"].map((kind) => selects(kind).map((s) => s.value || null));
  const field = form.fields.find((each) => each.per_seat);
  return { agents, options: pieces.some(Boolean) ? { [field.name]: pieces } : {} };
}

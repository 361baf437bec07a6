// The list of moves: grouped to choose from, or ranked to study, and its keys.

import { pointAt } from "./board.js";
import { onChoice } from "./choosing.js";
import { ARROWS, beside, byId, html, percent } from "./dom.js";

export function listMoves(frame, choose) {
  const list = byId("moves");
  list.replaceChildren(...(choose ? groups(frame, choose) : ranked(frame)));
  list.scrollTop = 0;
  byId("meaning").textContent = frame.no_odds ?? "";
}

function ranked(frame) {
  const rank = (move) => (move.action === frame.chosen ? 2 : 0) + (frame.odds?.[move.action] ?? 0);
  const moves = frame.moves.toSorted((a, b) => rank(b) - rank(a));
  const rows = moves.map((move) => moveRow("div", move, move.text, move.label.note));
  rows.forEach((row) => markMove(row, frame, "played"));
  return [html("div", { className: "group plain" }, html("div", {}, ...rows))];
}

function groups(frame, choose) {
  const moves = frame.moves.toSorted((a, b) => a.label.order - b.label.order);
  return [...new Set(moves.map((move) => move.label.group))].map((name) => {
    const members = moves.filter((move) => move.label.group === name);
    const { key, note } = members[0].label;
    const shared = name && members.length > 1 && members.every(({ label }) => label.note === note);
    const buttons = members.map((move, place) => moveButton(move, place, shared, choose));
    const group = html("div", { className: name ? "group" : "group plain", role: "group" });
    if (name) group.append(html("b", {}, html("kbd", {}, key), name));
    Object.assign(group, { ariaLabel: name || null }).dataset.key = key;
    group.append(html("div", {}, html("small", {}, shared ? note : ""), ...buttons));
    return group;
  });
}

/** A note that all of a group `shared` stands once, above them. */
function moveButton(move, place, shared, choose) {
  const { text, detail, note } = move.label;
  const button = moveRow("button", move, text || move.text, [detail, shared ? "" : note].filter(Boolean).join(" · "));
  const meaning = [move.text, note].filter(Boolean).join(": ");
  Object.assign(button, { ariaLabel: meaning, tabIndex: place ? -1 : 0 });
  const explain = () => text && (byId("meaning").textContent = meaning);
  for (const kind of ["pointerenter", "focus"]) button.addEventListener(kind, explain);
  return onChoice(button, () => choose(move));
}

function moveRow(tag, { action }, text, note) {
  const words = html("span", {}, text, ...(note ? [" ", html("small", {}, note)] : []));
  const row = html(tag, { className: "move" }, words);
  row.dataset.action = action;
  row.onpointerenter = row.onfocus = () => pointAt(action);
  row.onpointerleave = row.onblur = () => pointAt(null);
  return row;
}

/** Show on a row whether it is `chosen`, and its share of the `odds`. */
function markMove(row, { chosen, odds }, word) {
  const action = Number(row.dataset.action);
  const marks = html("i");
  row.replaceChildren(row.firstChild, marks);
  row.classList.toggle("chosen", action === chosen);
  if (action === chosen) marks.append(html("em", {}, word));
  row.style.setProperty("--share", percent(odds?.[action] ?? 0));
  if (odds && (row.tagName === "DIV" || odds[action] >= 0.005)) {
    marks.append(html("output", {}, percent(odds[action])));
  }
}

/** The moves stay where they are, since the person may be about to click one. */
export function markHint(advice) {
  const buttons = [...byId("moves").querySelectorAll(".move")];
  for (const button of buttons) markMove(button, advice, "hint");
  return buttons.find((button) => button.matches(".chosen"));
}

/** Keys only lead to a move. It is Enter that plays it. */
export function moveFor(key) {
  const current = document.activeElement;
  const within = (element) => [...element.querySelectorAll("button.move")];
  const all = within(byId("moves"));
  const named = [...byId("moves").children];
  const own = named.find((group) => group.contains(current));
  if (!all.length) return undefined;
  if (/^[1-9]$/.test(key)) return (own ? within(own) : all)[key - 1];
  if (/Up|Down/.test(key) && key in ARROWS && own && !own.matches(".plain")) {
    return within(beside(named, own, ARROWS[key]))[0];
  }
  if (key in ARROWS) return beside(all, current, ARROWS[key]);
  const group = named.find((each) => each.dataset.key === key.toLowerCase());
  return group && beside(within(group), current, 1);
}

// What live games and replays both show: the players, the board, the moves and the story.

import { drawBoard, pointAt } from "./board.js";
import { byId, html, inSeatColour, percent, sentenceCase } from "./dom.js";

/** Emptied for each game, since a replay's first frame can take seconds to come. */
const FILLED = ["players", "board", "position", "caption", "ending", "moves", "charts", "story"];

export function openTable(game, mode) {
  document.title = `${game.title} · Turncoat`;
  document.body.dataset.mode = mode;
  byId("title").textContent = game.title;
  byId("show-rules").onclick = () => read("Rules", game.rules, "prose");
  byId("show-text").onclick = null;
  for (const id of FILLED) byId(id).replaceChildren();
  byId("story").setAttribute("aria-live", mode === "live" ? "polite" : "off");
}

function read(title, text, className) {
  byId("reader-title").textContent = title;
  Object.assign(byId("reader-text"), { textContent: text, className });
  byId("reader").showModal();
}

/** `frame.chosen` marks a move, and `frame.odds` gives each one's probability. */
export function showFrame(game, frame, choose) {
  drawBoard(frame, choose);
  byId("show-text").onclick = () => read("The table", frame.text, "");
  byId("players").replaceChildren(...game.players.map((name, seat) => player(name, seat, frame)));
  byId("caption").textContent = frame.ending ? sentenceCase(frame.ending.outcome) : frame.caption;
  byId("ending").replaceChildren(...(frame.ending ? results(game, frame.ending) : []));
  const rank = (move) => (move.action === frame.chosen ? 2 : 0) + (frame.odds?.[move.action] ?? 0);
  const moves = frame.moves.toSorted((a, b) => rank(b) - rank(a));
  byId("moves").replaceChildren(...moves.map((move) => moveRow(move, frame, choose)));
  byId("moves").scrollTop = 0;
}

function player(name, seat, frame) {
  const className = seat === frame.deciding ? "deciding" : "";
  const chip = html("li", { className, title: name }, html("b", {}, seat), html("span", {}, name));
  return inSeatColour(chip, seat);
}

function results(game, { rewards, traitors }) {
  return game.players.map((name, seat) => {
    const who = `Player ${seat} (${name})${traitors[seat] ? ", the betrayer," : ""}`;
    const verdict = html("b", { className: rewards[seat] ? "won" : "lost" });
    verdict.append(rewards[seat] ? "wins" : "loses");
    return inSeatColour(html("p", {}, `${who} `, verdict), seat);
  });
}

function moveRow({ action, text }, frame, choose) {
  const row = html(choose ? "button" : "div", { className: "move" }, html("span", {}, text));
  row.dataset.action = action;
  row.onpointerenter = row.onfocus = () => pointAt(action);
  row.onpointerleave = row.onblur = () => pointAt(null);
  if (choose) row.onclick = () => choose(action);
  if (action === frame.chosen) {
    row.classList.add("chosen");
    row.append(html("em", {}, choose ? "hint" : "played"));
  }
  if (frame.odds) {
    row.style.setProperty("--share", percent(frame.odds[action]));
    row.append(html("small", {}, percent(frame.odds[action])));
  }
  return row;
}

export const storyLine = ([actor, sentence]) => inSeatColour(html("li", {}, sentence), actor);

export function scrollStory() {
  byId("story").scrollTop = byId("story").scrollHeight;
}

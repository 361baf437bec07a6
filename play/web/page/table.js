// What live games and replays both show: the players, the board and the moves.

import { drawBoard } from "./board.js";
import { byId, html, inSeatColour, inWords, sentenceCase } from "./dom.js";
import { read, showMode, showPane } from "./layout.js";
import { listMoves } from "./moves.js";

/** Emptied for each game, since a replay's first frame can take seconds to come. */
const FILLED =
  "players board position aim status latest caption reasoning ending moves meaning remark charts moments debrief facts story";

export function openTable(game, mode) {
  document.title = `${game.file || game.title} · Turncoat`;
  document.body.dataset.table = game.name;
  showMode(mode);
  byId("title").textContent = game.title;
  const rules = html("pre", { className: "prose" }, `${optionsOf(game)}\n\n${game.rules}`);
  byId("show-rules").onclick = () => read("Rules", rules);
  byId("show-text").onclick = null;
  for (const id of FILLED.split(" ")) byId(id).replaceChildren();
  byId("story").setAttribute("aria-live", mode === "live" ? "polite" : "off");
  byId("tabs").firstElementChild.hidden = true;
  byId("recap").hidden = byId("open-recap").hidden = true;
  byId("stage").scrollTop = 0;
  showPane("table");
}

export function optionsOf({ options }) {
  const given = Object.entries(options).filter(([, value]) => value !== null);
  return given.map(([name, value]) => `${sentenceCase(inWords(name))}: ${inWords(value)}.`).join(" ");
}

/** `frame.chosen` marks a move, and `frame.odds` gives each one's probability. */
export function showFrame(game, frame, choose) {
  drawBoard(game, frame, choose);
  listMoves(frame, choose);
  byId("show-text").onclick = () => read("The table", html("pre", {}, frame.text));
  byId("players").replaceChildren(...game.players.map((name, seat) => player(name, seat, frame)));
  byId("caption").textContent = frame.ending
    ? sentenceCase(frame.ending.outcome)
    : frame.stopped
      ? `The replay stops here: ${frame.stopped}`
      : frame.caption;
  byId("dock").classList.toggle("ended", Boolean(frame.ending));
}

function player(name, seat, frame) {
  const className = `${seat === frame.deciding ? "deciding" : ""} ${seat === frame.seat ? "own" : ""}`;
  const chip = html("li", { className, title: name }, html("b", {}, seat), html("span", {}, name));
  return inSeatColour(chip, seat);
}

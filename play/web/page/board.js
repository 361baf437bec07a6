// Draws a frame's panels as SVG. A spot opens a card to read, and only its buttons ever act.

import { onChoice, shield } from "./choosing.js";
import { ARROWS, beside, byId, html, svg } from "./dom.js";

const BASELINE = 0.35;
const FONT = 'Helvetica, Arial, "Liberation Sans", sans-serif';

const paint = (fill, stroke, weight) => ({
  fill: fill ?? "none",
  stroke: stroke ?? "none",
  "stroke-width": weight,
});

const ruler = document.createElement("canvas").getContext("2d");

/** Attributes that narrow a line, where this browser's font is wider than the layout allows. */
function fit(text, size, bold, width) {
  ruler.font = `${bold ? 700 : 400} ${size}px ${FONT}`;
  const fits = ruler.measureText(text).width <= width;
  return fits ? {} : { textLength: width, lengthAdjust: "spacingAndGlyphs" };
}

const SHAPES = {
  box: (x, y, width, height, rx, ...ink) => svg("rect", { x, y, width, height, rx, ...paint(...ink) }),
  path: (points, fill, stroke, weight) =>
    svg(stroke && !fill ? "polyline" : "polygon", {
      points: points.join(" "),
      ...paint(fill, stroke, weight),
    }),
  label: (x, y, text, size, fill, align, bold, width) =>
    svg(
      "text",
      {
        x,
        y: y + BASELINE * size,
        fill,
        "font-size": size,
        "font-weight": bold ? 700 : 400,
        "text-anchor": align,
        ...fit(text, size, bold, width),
      },
      text,
    ),
};

const drawShape = ([kind, ...details]) => SHAPES[kind](...details);

/** `choose` takes a move; without it the board only explains itself. A card being read stays open. */
export function drawBoard(game, frame, choose) {
  const board = byId("board");
  if (byId("menu").querySelector("button")) closeMenu();
  board.className = !game.painted ? "plain" : frame.narrow ? "narrow" : "wide";
  if (!game.painted) return board.replaceChildren(html("pre", {}, frame.text));
  const moves = new Map(frame.moves.map((move) => [move.action, move]));
  const [across, down] = frame.size;
  const panels = frame.panels.map(({ name, place: [x, y, width, height], shapes, spots }) => {
    const panel = svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": name },
      svg("g", { "aria-hidden": true, "font-family": FONT }, ...shapes.map(drawShape)),
      ...spots.map((spot) => drawSpot(spot, frame, moves, choose)),
    );
    const place = { x: x / across, y: y / down, share: width / across };
    for (const [key, value] of Object.entries(place)) panel.style.setProperty(`--${key}`, value);
    return panel;
  });
  const reading = allSpots().indexOf(document.activeElement);
  board.style.setProperty("--ratio", across / down);
  board.replaceChildren(...panels);
  board.onkeydown = onSpotKey;
  const entry = allSpots()[reading] ?? board.querySelector(".spot.legal") ?? allSpots()[0];
  entry?.setAttribute("tabindex", 0);
  if (reading >= 0) entry?.focus({ preventScroll: true });
}

const allSpots = () => [...byId("board").querySelectorAll(".spot")];

/** The whole table is one stop for Tab, and the arrows go round its spots. */
function onSpotKey(event) {
  if (event.key in ARROWS && event.target.matches(":focus-visible")) {
    const next = beside(allSpots(), event.target, ARROWS[event.key]);
    for (const spot of allSpots()) spot.setAttribute("tabindex", spot === next ? 0 : -1);
    next.focus();
  } else if (event.key === "Enter" || event.key === " ") {
    event.target.dispatchEvent(new MouseEvent("click"));
  } else return;
  event.preventDefault();
}

function drawSpot({ outline, tip, actions, shortcuts }, frame, moves, choose) {
  const spot = drawShape(outline);
  spot.append(svg("title", {}, tip));
  spot.setAttribute("role", "button");
  spot.setAttribute("tabindex", -1);
  spot.classList.add("spot");
  spot.classList.toggle("legal", actions.length + shortcuts.length > 0);
  spot.classList.toggle("chosen", actions.includes(frame.chosen));
  spot.dataset.actions = actions.join(" ");
  if (frame.odds) {
    const share = actions.reduce((sum, action) => sum + frame.odds[action], 0);
    spot.style.setProperty("--heat", 0.6 * share);
    spot.classList.toggle("heated", share > 0.05);
  }
  const offered = choose ? [...actions.map((action) => moves.get(action)), ...shortcuts] : [];
  spot.addEventListener("click", (event) => {
    openMenu(spot, tip, offered, choose);
    shield(event);
  });
  return spot;
}

function openMenu(spot, tip, moves, choose) {
  const menu = byId("menu");
  const buttons = moves.map((move) =>
    onChoice(html("button", {}, move.text, " ", html("small", {}, move.label.note)), () => choose(move)),
  );
  menu.replaceChildren(html("p", {}, tip), ...buttons);
  menu.onkeydown = (event) => {
    if (!(event.key in ARROWS && buttons.length)) return;
    event.preventDefault();
    beside(buttons, event.target, ARROWS[event.key]).focus();
  };
  closeMenu();
  menu.showPopover();
  const anchor = spot.getBoundingClientRect();
  const within = (wanted, most) => `${Math.max(8, Math.min(wanted, most - 8))}px`;
  const fitsBelow = anchor.bottom + menu.offsetHeight + 16 < innerHeight;
  const top = fitsBelow ? anchor.bottom + 6 : anchor.top - menu.offsetHeight - 6;
  menu.style.left = within(anchor.left, innerWidth - menu.offsetWidth);
  menu.style.top = within(top, innerHeight - menu.offsetHeight);
  menu.focus({ preventScroll: true });
}

export function closeMenu() {
  if (byId("menu").matches(":popover-open")) byId("menu").hidePopover();
}

/** Light up the spots that offer an action, or with `null` none. */
export function pointAt(action) {
  for (const spot of document.querySelectorAll(".spot.legal")) {
    spot.classList.toggle("pointed", spot.dataset.actions.split(" ").includes(String(action)));
  }
}

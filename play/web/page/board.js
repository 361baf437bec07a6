// Draws a frame's panels as SVG, and makes their spots answer to the mouse and the keyboard.

import { byId, html, svg } from "./dom.js";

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

/** `choose` takes an action; without it the board only explains itself. */
export function drawBoard(frame, choose) {
  const words = new Map(frame.moves.map((move) => [move.action, move.text]));
  const [across, down] = frame.size;
  const panels = frame.panels.map(({ name, place: [x, y, width, height], shapes, spots }) => {
    const panel = svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": name },
      svg("g", { "aria-hidden": true, "font-family": FONT }, ...shapes.map(drawShape)),
      ...spots.map((spot) => drawSpot(spot, frame, words, choose)),
    );
    const place = { x: x / across, y: y / down, share: width / across, width };
    for (const [key, value] of Object.entries(place)) panel.style.setProperty(`--${key}`, value);
    return panel;
  });
  closeMenu();
  byId("board").style.setProperty("--ratio", across / down);
  byId("board").replaceChildren(...panels);
}

function drawSpot({ outline, tip, actions }, frame, words, choose) {
  const spot = drawShape(outline);
  const offered = choose ? actions : [];
  const said = [tip, ...actions.map((action) => words.get(action))].join("\n");
  spot.append(svg("title", {}, said));
  spot.classList.add("spot");
  spot.classList.toggle("legal", actions.length > 0);
  spot.classList.toggle("chosen", actions.includes(frame.chosen));
  spot.dataset.actions = actions.join(" ");
  if (frame.odds) {
    const share = actions.reduce((sum, action) => sum + frame.odds[action], 0);
    spot.style.setProperty("--heat", 0.6 * share);
  }
  const use = () =>
    offered.length === 1 ? choose(offered[0]) : openMenu(spot, tip, offered, words, choose);
  spot.addEventListener("click", use);
  if (offered.length) {
    spot.setAttribute("role", "button");
    spot.setAttribute("tabindex", 0);
    spot.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      use();
    });
  }
  return spot;
}

function openMenu(spot, tip, actions, words, choose) {
  const menu = byId("menu");
  const button = (action) => html("button", { onclick: () => choose(action) }, words.get(action));
  menu.replaceChildren(html("p", {}, tip), ...actions.map(button));
  menu.showPopover();
  const anchor = spot.getBoundingClientRect();
  const within = (wanted, most) => `${Math.max(8, Math.min(wanted, most - 8))}px`;
  const fitsBelow = anchor.bottom + menu.offsetHeight + 16 < innerHeight;
  const top = fitsBelow ? anchor.bottom + 6 : anchor.top - menu.offsetHeight - 6;
  menu.style.left = within(anchor.left, innerWidth - menu.offsetWidth);
  menu.style.top = within(top, innerHeight - menu.offsetHeight);
  menu.querySelector("button")?.focus({ preventScroll: true });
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

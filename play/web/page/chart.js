// A chart of shares over the steps of a replay, with its axes and its turning points.

import { html, inSeatColour, percent, svg } from "./dom.js";

const MOST_TICKS = 6;

function placed(element, across, up) {
  element.style.left = `${100 * across}%`;
  element.style.bottom = `${100 * up}%`;
  return element;
}

function ticks(last) {
  const pitches = [1, 10, 100, 1000].flatMap((ten) => [ten, 2 * ten, 5 * ten]);
  const pitch = pitches.find((each) => last / each < MOST_TICKS) ?? last;
  return Array.from({ length: Math.floor(last / pitch) + 1 }, (_, tick) => tick * pitch);
}

const readingAt = (points, step) => points.findLast(([at]) => at <= step)?.[1];

/** A curve stays level from each of its `points` to the next, since nothing is read between. */
function line({ seat, points }, marked) {
  const corners = points.map(([step, share], at) =>
    at ? `H${step}V${1 - share}` : `M${step},${1 - share}`,
  );
  return inSeatColour(svg("path", { d: corners.join(""), class: marked ? "marked" : "" }), seat ?? -1);
}

/** The turning points' numbers, in a row above their steps. Each keeps its own room. */
function markers(points, last, link) {
  const spacer = (steps) => Object.assign(html("span"), { style: `flex: ${steps}` });
  const ranked = points.map(({ step }, rank) => [step, rank + 1]).sort(([a], [b]) => a - b);
  const row = ranked.flatMap(([step, rank], at) => {
    const title = `Turning point ${rank}, at step ${step}`;
    const anchor = html("a", { className: "marker", href: link(step), title, tabIndex: -1 }, rank);
    return [spacer(step - (ranked[at - 1]?.[0] ?? 0)), anchor];
  });
  return html("div", { className: "markers" }, ...row, spacer(last - (ranked.at(-1)?.[0] ?? 0)));
}

/** `roles` are words to mark seats with, `link` gives a step's address, and `seek` goes to one. */
export function chart({ kind, title, curves, turning_points }, steps, roles, link, seek) {
  const roleOf = ({ seat, suspect }) => (seat === suspect && roles[seat]) || "";
  const last = Math.max(steps, 1);
  const cursor = svg("line", { class: "cursor", y1: 0, y2: 1 });
  const plot = svg(
    "svg",
    { viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none", "aria-hidden": true },
    ...[0, 0.25, 0.5, 0.75, 1].map((y) => svg("line", { class: "grid", x2: last, y1: y, y2: y })),
    ...curves.map((curve) => line(curve, roleOf(curve))),
    cursor,
  );
  plot.onpointerdown = plot.onpointermove = (event) => {
    const { left, width } = plot.getBoundingClientRect();
    if (event.buttons) seek(Math.round(((event.clientX - left) / width) * last));
  };
  const label = (className, text) => html("span", { className, ariaHidden: true }, text);
  const dot = ({ step, seat }) => {
    const { points } = curves.find((curve) => curve.seat === seat);
    return placed(label("dot", ""), step / last, readingAt(points, step));
  };
  const area = html(
    "div",
    { className: "plot" },
    plot,
    ...[0, 0.5, 1].map((share) => placed(label("y", percent(share)), 0, share)),
    ...ticks(last).map((step) => placed(label("x", step || "step 0"), step / last, 0)),
    ...turning_points.map(dot),
  );
  const readings = curves.map(({ seat }) => inSeatColour(html("span"), seat ?? -1));
  const caption = html("figcaption", {}, html("b", {}, title), ...readings);
  return {
    element: html("figure", { className: kind }, caption, markers(turning_points, last, link), area),
    moveTo(step) {
      cursor.setAttribute("x1", step);
      cursor.setAttribute("x2", step);
      curves.forEach((curve, at) => {
        const share = readingAt(curve.points, step);
        const name = roleOf(curve) ? `${curve.name} (${roleOf(curve)})` : curve.name;
        readings[at].textContent = `${name} ${share === undefined ? "–" : percent(share)}`;
      });
    },
  };
}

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
function line({ seat, points }) {
  const corners = points.map(([step, share], at) =>
    at ? `H${step}V${1 - share}` : `M${step},${1 - share}`,
  );
  return inSeatColour(svg("path", { d: corners.join("") }), seat ?? -1);
}

/** `link` gives the address of a step, and `seek` goes to one. */
export function chart({ kind, title, curves, turning_points }, steps, link, seek) {
  const last = Math.max(steps, 1);
  const cursor = svg("line", { class: "cursor", y1: 0, y2: 1 });
  const plot = svg(
    "svg",
    { viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none", "aria-hidden": true },
    ...[0, 0.25, 0.5, 0.75, 1].map((y) => svg("line", { class: "grid", x2: last, y1: y, y2: y })),
    ...curves.map(line),
    cursor,
  );
  plot.onpointerdown = plot.onpointermove = (event) => {
    const { left, width } = plot.getBoundingClientRect();
    if (event.buttons) seek(Math.round(((event.clientX - left) / width) * last));
  };
  const label = (className, text) => html("span", { className, ariaHidden: true }, text);
  const marker = ({ step, seat }, rank) => {
    const title = `Turning point ${rank + 1}, at step ${step}`;
    const anchor = html("a", { className: "marker", href: link(step), title, tabIndex: -1 }, rank + 1);
    const { points } = curves.find((curve) => curve.seat === seat);
    return placed(anchor, step / last, readingAt(points, step));
  };
  const area = html(
    "div",
    { className: "plot" },
    plot,
    ...[0, 0.5, 1].map((share) => placed(label("y", percent(share)), 0, share)),
    ...ticks(last).map((step) => placed(label("x", step || "step 0"), step / last, 0)),
    ...turning_points.map(marker),
  );
  const readings = curves.map(({ seat }) => inSeatColour(html("span"), seat ?? -1));
  const caption = html("figcaption", {}, html("b", {}, title), ...readings);
  return {
    element: html("figure", { className: kind }, caption, area),
    moveTo(step) {
      cursor.setAttribute("x1", step);
      cursor.setAttribute("x2", step);
      curves.forEach(({ name, points }, curve) => {
        const share = readingAt(points, step);
        readings[curve].textContent = `${name} ${share === undefined ? "–" : percent(share)}`;
      });
    },
  };
}

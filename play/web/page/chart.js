// A chart of chances over the steps of a replay.

import { html, inSeatColour, percent, svg } from "./dom.js";

/** Each line has a `name`, a `seat` for its colour and `values` from 0 to 1. */
export function chart(title, lines, seek) {
  const last = Math.max(lines[0].values.length - 1, 1);
  const cursor = svg("line", { class: "cursor", y1: 0, y2: 1 });
  const curve = ({ seat, values }) => {
    const points = values.map((value, step) => `${step},${1 - value}`).join(" ");
    return inSeatColour(svg("polyline", { points }), seat);
  };
  const plot = svg(
    "svg",
    { viewBox: `0 -0.04 ${last} 1.08`, preserveAspectRatio: "none", "aria-hidden": true },
    ...[0, 0.5, 1].map((y) => svg("line", { class: "grid", x1: 0, x2: last, y1: y, y2: y })),
    ...lines.map(curve),
    cursor,
  );
  plot.onpointerdown = plot.onpointermove = (event) => {
    const { left, width } = plot.getBoundingClientRect();
    if (event.buttons) seek(Math.round(((event.clientX - left) / width) * last));
  };
  const readings = lines.map(({ seat }) => inSeatColour(html("span"), seat));
  return {
    element: html("figure", {}, html("figcaption", {}, html("b", {}, title), ...readings), plot),
    moveTo(step) {
      cursor.setAttribute("x1", step);
      cursor.setAttribute("x2", step);
      lines.forEach(({ name, values }, line) => {
        readings[line].textContent = `${name} ${percent(values[step])}`;
      });
    },
  };
}

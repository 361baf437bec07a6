// Beside a replay: a policy's charts, and the moments that are worth jumping to.

import { chart } from "./chart.js";
import { byId, html, inSeatColour, percent } from "./dom.js";
import { misdeedList } from "./results.js";

const HEADINGS = { value: "Turning points in value", suspicion: "Turning points in suspicion" };

const heading = (text) => html("h2", { className: "heading" }, text);

function turningPoints({ kind, turning_points }, link) {
  const rows = turning_points.map(({ step, name, seat, before, after, cause, events }, rank) => {
    const change = `${rank + 1}. ${name} ${percent(before)} → ${percent(after)}`;
    const what = [html("b", {}, change), ` ${cause}. `, html("u", {}, `Step ${step}`)];
    const anchor = html("a", { href: link(step) }, ...what, html("small", {}, events.join(" ")));
    anchor.dataset.step = step;
    return inSeatColour(html("li", {}, anchor), seat ?? -1);
  });
  const list = html("ol", { className: `moments ${kind}` }, ...rows);
  return rows.length ? [heading(HEADINGS[kind]), list] : [];
}

/** Returns what moves the charts and the lists to a step. `trace` is missing with no policy. */
export function showAnalysis(game, trace, misdeeds, link, seek) {
  const found = trace?.charts ?? [];
  const charts = found.map((each) => chart(each, game.steps, link, seek));
  const idle = "Choose a policy to see its odds, its value and its turning points.";
  const note = trace ? trace.note : game.policies.length ? idle : "";
  byId("charts").replaceChildren(
    ...charts.map(({ element }) => element),
    html("p", { className: "aside" }, note),
  );
  byId("moments").replaceChildren(
    ...found.flatMap((each) => turningPoints(each, link)),
    ...(misdeeds.length ? [heading("Lies and sabotage"), misdeedList(misdeeds, link)] : []),
  );
  return (step) => {
    for (const each of charts) each.moveTo(step);
    for (const anchor of listed()) anchor.ariaCurrent = Number(anchor.dataset.step) === step;
  };
}

const listed = () => [...byId("moments").querySelectorAll("a")];

/** The nearest listed step after this one, or with a `direction` of -1 before it. */
export function nextMoment(step, direction) {
  const distances = listed().map((anchor) => (anchor.dataset.step - step) * direction);
  const ahead = distances.filter((distance) => distance > 0);
  return ahead.length ? step + direction * Math.min(...ahead) : step;
}

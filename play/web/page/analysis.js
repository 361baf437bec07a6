// Beside a replay: a policy's charts, and the moments that are worth jumping to.

import { chart } from "./chart.js";
import { byId, heading, html, inSeatColour, percent } from "./dom.js";
import { momentList } from "./results.js";

const HEADINGS = { value: "Turning points in value", suspicion: "Turning points in suspicion" };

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
export function showAnalysis(game, trace, viewer, link, seek) {
  const wholeTruth = !viewer;
  const found = trace?.charts ?? [];
  const misdeeds = wholeTruth ? game.misdeeds : [];
  const reasoned = game.reasoned.filter(({ seat }) => wholeTruth || `${seat}` === viewer);
  const moves = reasoned.map((move) => ({ ...move, kind: `player ${move.seat}` }));
  const roles = (trace?.traitors ?? []).map((traitor) => (traitor && wholeTruth ? game.traitor : ""));
  const charts = found.map((each) => chart(each, game.steps, roles, link, seek));
  const idle = "Choose an agent to see what it makes of this game.";
  const absent = trace?.played ? "" : "It did not play in this game.";
  byId("remark").textContent = trace ? trace.note || absent : game.policies.length ? idle : "";
  byId("charts").replaceChildren(...charts.map(({ element }) => element));
  byId("moments").replaceChildren(
    ...found.flatMap((each) => turningPoints(each, link)),
    ...(misdeeds.length ? [heading("Lies and sabotage"), momentList("misdeeds", misdeeds, link)] : []),
    ...(moves.length ? [heading("Moves with a reasoning"), momentList("reasoned", moves, link)] : []),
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

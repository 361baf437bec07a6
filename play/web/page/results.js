// Objectives as checklists, and how a game ended for each seat.

import { html, inSeatColour, sentenceCase } from "./dom.js";

const MARKS = { true: "✓", false: "✗", null: "?" };

export function checklist({ title, checks, note }) {
  const rows = checks.map(({ text, progress, met }) =>
    html(
      "li",
      {},
      html("b", { className: met ? "won" : met === null ? "" : "lost" }, MARKS[met]),
      html("span", {}, text),
      html("small", {}, progress),
    ),
  );
  const parts = [html("h3", {}, title), html("ul", {}, ...rows), html("small", {}, note)];
  return html("div", { className: "checklist" }, ...parts);
}

/** A seat's role and its result, and unless a checklist follows, the reason. */
export function resultOf(game, { rewards, traitors, results, verdicts }, seat, listed = false) {
  const role = traitors[seat] ? `, the ${game.traitor},` : game.cooperative ? "" : ", loyal,";
  const className = rewards[seat] === 1 ? "won" : rewards[seat] ? "" : "lost";
  const who = `Player ${seat} (${game.players[seat]})${role} `;
  const why = html("small", {}, game.cooperative || listed ? "" : verdicts[seat]);
  return inSeatColour(html("p", {}, who, html("b", { className }, results[seat]), why), seat);
}

/** `link` gives the address of a step of the replay. */
export function misdeedList(misdeeds, link) {
  const rows = misdeeds.map(({ step, seat, kind, text }) => {
    const what = [html("b", {}, `${sentenceCase(kind)}.`), ` ${text} `, html("u", {}, `Step ${step}`)];
    const anchor = html("a", { href: link(step) }, ...what);
    anchor.dataset.step = step;
    return inSeatColour(html("li", {}, anchor), seat);
  });
  return html("ol", { className: "moments misdeeds" }, ...rows);
}

export function debrief(game, { ending, misdeeds, seat: own }, link) {
  const seats = game.players.map((_, seat) => {
    const lists = ending.objectives[seat].map(checklist);
    const line = resultOf(game, ending, seat, lists.length > 0);
    const className = ending.traitors[seat] ? "traitor" : "";
    return inSeatColour(html("li", { className }, line, ...lists), seat);
  });
  const traitors = [...game.players.keys()].filter((seat) => ending.traitors[seat]);
  const named = traitors.map((seat) => `player ${seat}`).join(" and ");
  const unmasked = !traitors.length
    ? `There was no ${game.traitor}.`
    : `The ${game.traitor}${traitors.length > 1 ? "s were" : " was"} ${named}.`;
  const parts = [
    html("h2", {}, `${sentenceCase(ending.outcome)}: you ${ending.results[own].replace(/s\b/, "")}`),
    html("p", { className: "lead" }, game.cooperative ? ending.verdicts[0] : unmasked),
    ...ending.shared.map(checklist),
    html("ul", { className: "seats" }, ...seats),
  ];
  if (!misdeeds.length) return parts;
  const heading = html("h2", { className: "heading" }, "Lies and sabotage");
  return [...parts, heading, misdeedList(misdeeds, link)];
}

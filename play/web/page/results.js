// Objectives as checklists, and how a game ended for each seat.

import { heading, html, inSeatColour, sentenceCase } from "./dom.js";
import { storyLines } from "./journal.js";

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

const resultWord = ({ rewards, results }, seat) =>
  html("b", { className: rewards[seat] === 1 ? "won" : rewards[seat] ? "" : "lost" }, results[seat]);

/** A seat's role and its result, and unless a checklist follows, the reason. */
export function resultOf(game, ending, seat, listed = false) {
  const role = ending.traitors[seat] ? `the ${game.traitor}` : "loyal";
  const who = `Player ${seat} (${game.players[seat]}), ${role}, `;
  const why = html("small", {}, listed ? "" : ending.verdicts[seat]);
  return inSeatColour(html("p", {}, who, resultWord(ending, seat), why), seat);
}

export const teamResult = (ending) =>
  html("p", {}, "The team ", resultWord(ending, 0), html("small", {}, ending.verdicts[0]));

export const allResults = (game, ending) =>
  game.cooperative ? [teamResult(ending)] : game.players.map((_, seat) => resultOf(game, ending, seat));

export const lossList = ({ losses }) => html("ol", { className: "losses" }, ...storyLines(losses));

/** `link` gives the address of a step of the replay. */
export function momentList(name, moments, link) {
  const rows = moments.map(({ step, seat, kind, text }) => {
    const what = [html("b", {}, `${sentenceCase(kind)}.`), ` ${text} `, html("u", {}, `Step ${step}`)];
    const anchor = html("a", { href: link(step) }, ...what);
    anchor.dataset.step = step;
    return inSeatColour(html("li", {}, anchor), seat);
  });
  return html("ol", { className: `moments ${name}` }, ...rows);
}

function unmasking(game, ending, own) {
  const traitors = [...game.players.keys()].filter((seat) => ending.traitors[seat]);
  const named = traitors.map((seat) => `player ${seat}${seat === own ? " (you)" : ""}`).join(" and ");
  if (!traitors.length) return `There was no ${game.traitor}.`;
  return `The ${game.traitor}${traitors.length > 1 ? "s were" : " was"} ${named}.`;
}

function seatList(game, ending) {
  const seats = game.players.map((_, seat) => {
    const lists = ending.objectives[seat].map(checklist);
    const line = resultOf(game, ending, seat, lists.length > 0);
    const className = ending.traitors[seat] ? "traitor" : "";
    return inSeatColour(html("li", { className }, line, ...lists), seat);
  });
  return html("ul", { className: "seats" }, ...seats);
}

export function debrief(game, { ending, misdeeds, seat: own }, link) {
  const parts = [
    html("h2", {}, `You ${ending.results[own].replace(/s\b/, "")}`),
    html("p", { className: "lead" }, ending.verdicts[own] || `${sentenceCase(ending.outcome)}.`),
    ...(game.cooperative ? [] : [html("p", { className: "lead" }, unmasking(game, ending, own))]),
    ...ending.shared.map(checklist),
    ...(ending.losses.length ? [heading("Who was lost"), lossList(ending)] : []),
    ...(game.cooperative ? [] : [heading("The players"), seatList(game, ending)]),
  ];
  const found = misdeeds.length ? momentList("misdeeds", misdeeds, link) : html("p", {}, game.no_misdeeds);
  return found.textContent ? [...parts, heading("Lies and sabotage"), found] : parts;
}

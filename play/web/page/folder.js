// The folder that the server was started on, as a list of replays to filter and open.

import { byId, html, inSeatColour, sentenceCase } from "./dom.js";
import { get, working } from "./server.js";
import { optionsOf } from "./table.js";

const PAGE = 200;
const MOST_OUTCOMES = 8;

export async function openFolder(_, left) {
  const { replays } = await working("Reading the folder", get("folder"));
  if (left.aborted) return;
  document.title = "Replays · Turncoat";
  document.body.dataset.mode = "folder";
  const sound = replays.filter((replay) => !replay.error);
  for (const replay of sound) replay.options = { game: replay.game, ...replay.options };
  const agreed = ([name, value]) => sound.every(({ options }) => `${options[name]}` === `${value}`);
  const common = Object.fromEntries(Object.entries(sound[0]?.options ?? {}).filter(agreed));
  for (const replay of sound) for (const name in common) delete replay.options[name];
  const rows = replays.map((replay) => ({ replay, words: wordsOf(replay) }));
  const filter = byId("filter");

  function list(most = PAGE) {
    const wanted = filter.value.toLowerCase().split(/\s+/);
    const found = rows.filter(({ words }) => wanted.every((word) => words.includes(word)));
    byId("replays").replaceChildren(...found.slice(0, most).map(({ replay }) => row(replay)));
    const count = `${found.length} of ${rows.length} files.`;
    byId("common").textContent = `${count} ${optionsOf({ options: common })}`;
    Object.assign(byId("more-replays"), {
      hidden: found.length <= most,
      textContent: `Show more of the other ${found.length - most}`,
      onclick: () => list(most + PAGE),
    });
  }

  function search(words) {
    filter.value = words;
    history.replaceState(null, "", `#folder?${new URLSearchParams({ words })}`);
    list();
  }

  const counts = new Map();
  for (const { outcome } of sound) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_OUTCOMES);
  const button = ([outcome, count]) => {
    const onclick = () => search(filter.value === outcome ? "" : outcome);
    return html("button", { onclick }, `${sentenceCase(outcome)}: ${count}`);
  };
  byId("outcomes").replaceChildren(...commonest.map(button));
  filter.value = new URLSearchParams(location.hash.split("?")[1]).get("words") ?? "";
  filter.oninput = () => search(filter.value);
  list();
}

function wordsOf(replay) {
  const { name, error, outcome, agents, seed } = replay;
  return (error ?? [name, outcome, seed, ...agents, optionsOf(replay)].join(" ")).toLowerCase();
}

function row(replay) {
  const { name, key, error, outcome, agents, rewards, steps } = replay;
  if (error) {
    const why = html("td", { colSpan: 4, className: "lost" }, error);
    return html("tr", {}, html("td", {}, name), why);
  }
  const seats = (rewards.length ? rewards : agents).map((_, seat) => {
    const result = { 0: "lost", 1: "won" }[rewards[seat]] ?? rewards[seat] ?? "";
    const verdict = html("b", { className: rewards[seat] ? "won" : "lost" }, result);
    return inSeatColour(html("li", {}, `${agents[seat] ?? `player ${seat}`} `, verdict), seat);
  });
  const cells = [
    html("a", { href: `#replay/${key}` }, name),
    sentenceCase(outcome),
    html("ul", {}, ...seats),
    optionsOf(replay),
    `${steps}`,
  ];
  return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
}

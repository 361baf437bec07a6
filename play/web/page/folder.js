// The folder that the server was started on, as a list of replays to filter and open.

import { byId, html, inSeatColour, sentenceCase } from "./dom.js";
import { showMode } from "./layout.js";
import { get, working } from "./server.js";
import { optionsOf } from "./table.js";

const PAGE = 200;
const MOST_OUTCOMES = 8;

export async function openFolder(_, left) {
  const { replays } = await working("Reading the folder", get("folder"));
  if (left.aborted) return;
  document.title = "Replays · Turncoat";
  showMode("folder");
  const sound = replays.filter((replay) => !replay.error);
  for (const replay of sound) replay.options = { game: replay.game, ...replay.options };
  const agreed = ([name, value]) => sound.every(({ options }) => `${options[name]}` === `${value}`);
  const common = Object.fromEntries(Object.entries(sound[0]?.options ?? {}).filter(agreed));
  const rows = replays.map((replay) => ({ replay, words: wordsOf(replay) }));
  for (const replay of sound) for (const name in common) delete replay.options[name];
  const filter = byId("filter");

  function list(most = PAGE) {
    const wanted = termsOf(filter.value);
    const found = rows.filter(({ words }) => wanted.every((term) => words.includes(term)));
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

/** Each word stands between spaces, and an option is one word with its value. */
const spaced = (text) =>
  ` ${text.toLowerCase().replace(/:\s*/g, ":").replace(/[.,]?(\s+|$)/g, " ").trim()} `;

/** An option with its value, or a name with its result, must match whole. Other words may be parts. */
function termsOf(query) {
  const terms = spaced(query).match(/\S+ (won|lost|betrayed)(?= )|\S+/g) ?? [];
  return terms.map((term) => (/[ :]\S/.test(term) ? ` ${term} ` : term));
}

function seatsOf({ agents, rewards, traitors }) {
  return traitors.map((traitor, seat) => ({
    name: agents[seat] ?? `player ${seat}`,
    deed: traitor ? "betrayed" : "",
    result: { 0: "lost", 1: "won" }[rewards[seat]] ?? `${rewards[seat] ?? ""}`,
  }));
}

function wordsOf(replay) {
  const { name, error, outcome, seed } = replay;
  if (error) return spaced(`${name} ${error}`);
  const seats = seatsOf(replay).map(({ name, deed, result }) =>
    deed ? `${name} ${result} ${name} ${deed} and ${result} betrayer ${result}` : `${name} ${result}`,
  );
  return spaced([name, outcome, seed, ...seats, optionsOf(replay)].join(" "));
}

function row(replay) {
  const { name, key, error, outcome, steps } = replay;
  if (error) {
    const why = html("td", { colSpan: 4, className: "lost" }, error);
    return html("tr", {}, html("td", {}, name), why);
  }
  const seats = seatsOf(replay).map(({ name, deed, result }, seat) => {
    const verdict = html("b", { className: result === "lost" ? "lost" : "won" }, result);
    const words = [name, deed, deed && result && "and"].filter(Boolean).join(" ");
    return inSeatColour(html("li", { className: deed && "traitor" }, `${words} `, verdict), seat);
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

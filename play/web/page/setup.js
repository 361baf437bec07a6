// The form that deals a game.

import { byId, fillSelect, html, inSeatColour, sentenceCase } from "./dom.js";
import { post, reporting } from "./server.js";

const PERSON = "";
const BLURBS = {
  dorasure: "Cooperative. Race across the map, solve quests and slay the dragon together.",
  "dead-of-winter": "Keep the colony alive through the winter. One of you may want it to fall.",
};

const inWords = (value) => ({ true: "on", false: "off" })[value] ?? `${value}`.replaceAll("-", " ");

export function buildSetup(games) {
  const cards = games.map((game, number) =>
    html(
      "label",
      { className: `game ${game.name}` },
      html("input", {
        type: "radio",
        name: "game",
        value: game.name,
        checked: number === 0,
        onchange: () => showGame(game),
      }),
      html("b", {}, game.title),
      html("span", {}, BLURBS[game.name] ?? ""),
    ),
  );
  byId("game-cards").replaceChildren(...cards);
  showGame(games[0]);
  byId("start").disabled = false;
}

function showGame(game) {
  // Only changed options are sent, since some defaults depend on the others.
  const options = {};
  const perSeat = game.fields.find((field) => field.per_seat);
  const usual = game.fields.find((field) => field.name === "players").default;
  const showSeats = () => buildSeats(game, options.players ?? usual, perSeat);
  const fields = game.fields.filter((field) => !field.per_seat);
  const seed = html("input", { name: "seed", pattern: "[0-9]*", placeholder: "random" });
  seed.inputMode = "numeric";
  byId("options").replaceChildren(
    ...fields.map((field) =>
      optionField(field, (value) => {
        options[field.name] = value === field.default ? undefined : value;
        if (field.name === "players") showSeats();
      }),
    ),
    html("label", {}, "Seed", seed, html("small", {}, "The same seed gives the same deal")),
  );
  byId("seats").replaceChildren();
  showSeats();
  byId("setup").onsubmit = reporting((event) => {
    event.preventDefault();
    return deal(game, options, perSeat, seed.value);
  });
}

function optionField(field, change) {
  const select = html("select", { name: field.name });
  const pairs = field.choices.map((choice) => [choice, inWords(choice)]);
  fillSelect(select, pairs, field.default);
  select.onchange = () => change(field.choices[select.selectedIndex]);
  const help = html("small", {}, field.help.replaceAll("`", ""));
  return html("label", {}, sentenceCase(field.name), select, help);
}

function buildSeats(game, count, perSeat) {
  const seats = [...byId("seats").children].slice(0, count);
  for (let seat = seats.length; seat < count; seat++) {
    const agent = html("select", { className: "agent", ariaLabel: `Who plays seat ${seat}` });
    const pairs = [[PERSON, "You"], ...game.agents.map((name) => [name, name])];
    fillSelect(agent, pairs, seat === 0 ? PERSON : "expert");
    const card = html("div", { className: "seat" }, html("b", {}, `Player ${seat}`), agent);
    if (perSeat) {
      const piece = html("select", { className: "piece", ariaLabel: `Seat ${seat}'s hero` });
      card.append(fillSelect(piece, [["", "any hero"], ...perSeat.choices.map((c) => [c, c])]));
    }
    seats.push(inSeatColour(card, seat));
  }
  byId("seats").replaceChildren(...seats);
}

const chosen = (kind) => [...byId("seats").querySelectorAll(kind)].map((select) => select.value);

/** The option names every seat's piece or none, so the blanks are filled at random. */
function pieces(perSeat) {
  const named = chosen(".piece");
  if (!named.some(Boolean)) return {};
  const free = perSeat.choices.filter((choice) => !named.includes(choice));
  const draw = () => free.splice(Math.floor(Math.random() * free.length), 1)[0];
  return { [perSeat.name]: named.map((name) => name || draw()) };
}

async function deal(game, options, perSeat, seed) {
  Object.assign(byId("start"), { disabled: true, textContent: "Dealing…" });
  const note = "Working… a game's first start compiles its rules";
  const slow = setTimeout(() => (byId("start").textContent = note), 2500);
  try {
    const { sitting, replay } = await post(
      "sittings",
      {},
      {
        game: game.name,
        options: { ...options, ...pieces(perSeat) },
        agents: chosen(".agent").map((name) => (name === PERSON ? null : name)),
        seed: seed || null,
      },
    );
    location.hash = sitting ? `play/${sitting}` : `replay/${replay}`;
  } finally {
    clearTimeout(slow);
    Object.assign(byId("start"), { disabled: false, textContent: "Deal" });
  }
}

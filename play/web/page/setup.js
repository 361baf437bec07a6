// The form that deals a game. The server settles each change, so the form shows what it will deal.

import { byId, fillSelect, html, inWords, sentenceCase } from "./dom.js";
import { seating, showSeats } from "./seats.js";
import { post, reporting, working } from "./server.js";

function card(name, value, checked, title, text) {
  const input = html("input", { type: "radio", name, value, checked });
  const words = [html("b", {}, title), html("span", {}, text)];
  return html("label", { className: `choice ${name}` }, input, ...words);
}

export function buildSetup(games) {
  const cards = games.map((game, number) => {
    const label = card("game", game.name, number === 0, game.title, game.blurb);
    label.dataset.game = game.name;
    label.onchange = () => showGame(game);
    return label;
  });
  byId("game-cards").replaceChildren(...cards);
  showGame(games[0]);
  byId("start").disabled = false;
}

let shown;

function showGame(game) {
  let form = (shown = game);
  let options = {};
  let settling = Promise.resolve();
  const seed = html("input", { name: "seed", pattern: " *[0-9]* *", placeholder: "random" });
  Object.assign(seed, { inputMode: "numeric", title: "A whole number, 0 or more" });
  const sameDeal = html("small", {}, "The same seed and choices give the same deal.");
  const seedField = html("label", {}, "Seed", seed, sameDeal);
  const fields = game.fields.filter((field) => !field.per_seat).map((f) => optionField(f, change));

  /** Changes are settled one after another, the latest last. */
  function change(name, value) {
    const settle = reporting(async () => {
      const { [name]: _, ...earlier } = options;
      const wanted = { game: game.name, options: { ...earlier, [name]: value } };
      form = await working("Checking the options", post("options", {}, wanted));
      options = form.options;
    });
    const mine = (settling = settling.then(settle));
    mine.then(() => mine === settling && shown === game && show());
  }

  function show() {
    for (const { name, update } of fields) update(form.fields.find((field) => field.name === name));
    showSeats(form);
    byId("role-choice").hidden = !form.roles;
    byId("settled").textContent = form.notes?.join(" ") ?? "";
  }

  byId("options").replaceChildren(...fields.map(({ label }) => label), seedField);
  byId("roles").replaceChildren(
    card("role", "", true, "As dealt", "You learn it when you see your cards."),
    card("role", "loyal", false, "Loyal", `Find the ${game.traitor}, if there is one.`),
    card("role", "traitor", false, `The ${game.traitor}`, "Work against the others, unseen."),
  );
  byId("seats").replaceChildren();
  show();
  byId("setup").onsubmit = reporting(async (event) => {
    event.preventDefault();
    await deal(settling.then(() => request(form, options, seed.value.trim())));
  });
}

/** A select, or for an option with no list of choices a box to type in. */
function optionField({ name, choices }, change) {
  const input = html(choices.length ? "select" : "input", { name });
  const meaning = html("small");
  const update = (field) => {
    const pairs = field.idle ? [["", "–"]] : field.choices.map((each) => [each, inWords(each)]);
    if (choices.length) fillSelect(input, pairs, field.value);
    else input.value = field.value ?? "";
    input.disabled = Boolean(field.idle);
    const own = field.meanings[field.choices.indexOf(field.value)];
    meaning.textContent = field.idle || own || field.help.replaceAll("`", "");
    input.onchange = () => change(name, choices.length ? field.choices[input.selectedIndex] : input.value);
  };
  return { name, update, label: html("label", {}, sentenceCase(inWords(name)), input, meaning) };
}

function request(form, options, seed) {
  const seats = seating(form);
  const role = form.roles && seats.agents.includes(null) && byId("setup").elements.role.value;
  return {
    game: form.name,
    options: { ...options, ...seats.options },
    agents: seats.agents,
    seed: seed || null,
    role: role || null,
  };
}

async function deal(wanted) {
  Object.assign(byId("start"), { disabled: true, textContent: "Dealing…" });
  try {
    const { sitting, replay } = await working("Dealing", post("sittings", {}, await wanted));
    location.hash = sitting ? `play/${sitting}` : `replay/${replay}`;
  } finally {
    Object.assign(byId("start"), { disabled: false, textContent: "Deal" });
  }
}

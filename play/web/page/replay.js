// A saved game: stepping, scrubbing, the choice of view and a policy's opinions.

import { chart } from "./chart.js";
import { byId, fillSelect, html } from "./dom.js";
import { get, reporting } from "./server.js";
import { openTable, scrollStory, showFrame, storyLine } from "./table.js";

const STEP_TIME = 450;

/** `left` is aborted when the person goes to another page. */
export async function openReplay(key, left) {
  const path = `replays/${key}`;
  const game = await get(path);
  if (left.aborted) return;
  const [viewer, policy, subject] = ["viewer", "policy", "subject"].map(byId);
  let step = 0;
  let story = [];
  let charts = [];
  let timer = null;
  let fetching = false;

  /** However fast the person scrubs, one request is out at a time and the last wish wins. */
  async function refresh() {
    if (fetching) return;
    fetching = true;
    const wish = () => [step, viewer.value, policy.value];
    try {
      for (let shown = []; `${shown}` !== `${wish()}`; ) {
        const [at, seat, name] = (shown = wish());
        const frame = await get(`${path}/frames/${at}`, { seat, policy: name });
        if (left.aborted) return;
        showFrame(game, frame);
        byId("position").value = `${at} / ${game.steps}`;
        for (const { when, line } of story) {
          line.hidden = when > at;
          line.classList.toggle("past", when < at);
        }
        scrollStory();
        for (const each of charts) each.moveTo(at);
      }
    } finally {
      fetching = false;
    }
  }

  const seek = reporting((wanted) => {
    step = Math.max(0, Math.min(game.steps, wanted));
    byId("scrub").value = step;
    if (step === game.steps) pause();
    return refresh();
  }, left);

  function pause() {
    clearInterval(timer);
    timer = null;
    byId("run").textContent = "Play";
  }

  function run() {
    if (step === game.steps) seek(0);
    timer = setInterval(() => seek(step + 1), STEP_TIME);
    byId("run").textContent = "Pause";
  }

  /** A policy that fails costs the charts alone. */
  const getTrace = reporting((query) => get(`${path}/trace`, query), left);

  let asked = 0;
  const reload = reporting(async () => {
    const turn = ++asked;
    const seat = Number(viewer.value || subject.value);
    byId("subject-label").hidden = Boolean(viewer.value || !policy.value);
    const [told, trace] = await Promise.all([
      get(`${path}/story`, { seat: viewer.value }),
      policy.value && getTrace({ seat, policy: policy.value }),
    ]);
    if (left.aborted || turn !== asked) return;
    story = told.story.map((entry) => ({ when: entry[2], line: storyLine(entry) }));
    const preface = html("li", { className: "past" }, `Seed ${game.seed}. ${game.note}`);
    byId("story").replaceChildren(preface, ...story.map(({ line }) => line));
    charts = trace ? traceCharts(game, trace, seat, seek) : [];
    byId("charts").replaceChildren(...charts.map(({ element }) => element));
    await refresh();
  }, left);

  openTable(game, "replay");
  const seats = game.players.map((_, seat) => [`${seat}`, `Player ${seat}`]);
  const policies = game.policies.map((name) => [name, name]);
  fillSelect(viewer, [["", "Whole truth"], ...seats]);
  fillSelect(subject, seats);
  fillSelect(policy, [["", "none"], ...policies], game.policies.at(-1));
  viewer.onchange = policy.onchange = subject.onchange = reload;
  byId("download").href = `api/${path}/file`;
  Object.assign(byId("scrub"), { max: game.steps, value: 0 });
  byId("scrub").oninput = (event) => seek(Number(event.target.value));
  byId("run").onclick = () => (timer ? pause() : run());
  const jumps = [
    ["first", "Home", () => 0],
    ["back", "ArrowLeft", () => step - 1],
    ["next", "ArrowRight", () => step + 1],
    ["last", "End", () => game.steps],
  ];
  for (const [id, , target] of jumps) byId(id).onclick = () => seek(target());
  const onKey = (event) => {
    const jump = jumps.find(([, name]) => name === event.key);
    if (!jump || event.altKey || event.metaKey || event.target.closest("select, dialog")) return;
    event.preventDefault();
    seek(jump[2]());
  };
  addEventListener("keydown", onKey, { signal: left });
  left.addEventListener("abort", pause);
  await reload();
}

function traceCharts(game, { value, suspicion }, seat, seek) {
  const winning = chart("Chance of winning", [{ name: `P${seat}`, seat, values: value }], seek);
  if (game.cooperative) return [winning];
  const others = [...game.players.keys()].filter((other) => other !== seat);
  const lines = others.map((other) => ({
    name: `P${other}`,
    seat: other,
    values: suspicion.map((row) => row[other]),
  }));
  return [winning, chart("Suspicion", lines, seek)];
}

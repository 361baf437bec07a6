// A saved game: stepping, scrubbing, and the choice of view and policy, all kept in the address.

import { nextMoment, showAnalysis } from "./analysis.js";
import { byId, fillSelect, html, isShortcut } from "./dom.js";
import { followStory, quotation, storyLines } from "./journal.js";
import { narrow } from "./layout.js";
import { allResults } from "./results.js";
import { get, reporting, showError, working } from "./server.js";
import { openTable, optionsOf, showFrame } from "./table.js";

const STEP_TIME = 450;

/** `left` is aborted when the person goes to another page. */
export async function openReplay(key, left) {
  const path = `replays/${key}`;
  const game = await working("Opening the replay", get(path));
  if (left.aborted) return;
  const [viewer, policy, subject] = ["viewer", "policy", "subject"].map(byId);
  let step = 0;
  let seat = "";
  let weights = "";
  let traced = "";
  let story = [];
  let markStep = () => {};
  let timer = null;
  let fetching = false;
  let asked = 0;
  let loaded;

  const lenses = () => `${[viewer.value, policy.value, seat, weights]}`;

  function link(at) {
    const query = new URLSearchParams({ step: at, policy: policy.value });
    const optional = Object.entries({ weights, view: viewer.value, seat });
    for (const [name, value] of optional) if (value) query.set(name, value);
    return `#replay/${key}?${query}`;
  }

  /** However fast the person scrubs, one request is out at a time and the last wish wins. */
  async function refresh() {
    if (fetching) return;
    fetching = true;
    const wish = () => [step, viewer.value, traced, narrow.matches, story.length];
    try {
      for (let shown = []; `${shown}` !== `${wish()}`; ) {
        const [at, seat, policy, narrow] = (shown = wish());
        const frame = await working("Loading", get(`${path}/frames/${at}`, { seat, policy, narrow }));
        if (left.aborted) return;
        show(frame, at);
      }
    } finally {
      fetching = false;
    }
  }

  function show(frame, at) {
    showFrame(game, frame);
    byId("ending").replaceChildren(...(frame.ending ? allResults(game, frame.ending) : []));
    byId("position").value = `${at} / ${game.steps}`;
    byId("status").textContent = frame.status.join(" · ");
    const reasoning = frame.reasoning ? quotation("Its private reasoning:", frame.reasoning) : [];
    byId("reasoning").replaceChildren(...reasoning);
    for (const { when, line } of story) {
      line.hidden = when > at;
      line.classList.toggle("past", when < at);
    }
    followStory(!timer);
    markStep(at);
    if (at === step && location.hash.startsWith(`#replay/${key}`)) {
      history.replaceState(null, "", link(step));
    }
  }

  const seek = reporting((wanted) => {
    step = Math.max(0, Math.min(game.steps, Math.trunc(wanted) || 0));
    byId("scrub").value = step;
    if (step === game.steps) pause();
    return loaded && refresh();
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
  const getTrace = reporting((query) => working("Asking the policy", get(`${path}/trace`, query)), left);

  /** The board comes first, since a policy can be slow to start. */
  const reload = reporting(async () => {
    const turn = ++asked;
    const stale = () => left.aborted || turn !== asked;
    const analyse = (trace) => {
      markStep = showAnalysis(game, trace, viewer.value, link, seek);
    };
    if (traced !== policy.value) traced = "";
    byId("subject-label").hidden = Boolean(viewer.value || !policy.value || game.cooperative);
    const told = await working("Loading", get(`${path}/story`, { seat: viewer.value }));
    if (stale()) return;
    loaded = lenses();
    story = storyLines(told.story, told).map((line, at) => ({ when: told.story[at][2], line }));
    const preface = [game.file && `${game.file}.`, `Seed ${game.seed}.`, optionsOf(game), game.note];
    const opening = html("li", { className: "past" }, preface.join(" ").trim());
    byId("story").replaceChildren(opening, ...story.map(({ line }) => line));
    await refresh();
    const query = { seat: viewer.value || seat, policy: policy.value };
    const trace = policy.value ? await getTrace(query) : undefined;
    if (stale()) return;
    if (trace) [traced, subject.value, weights] = [policy.value, trace.seat, weights || trace.fingerprint];
    if (trace && weights !== trace.fingerprint) {
      showError(`${traced} has changed since this link was made. These are its present opinions.`);
    }
    loaded = lenses();
    analyse(trace);
    await refresh();
  }, left);

  /** What the address lacks takes its default. The server says why a policy cannot be shown. */
  function follow() {
    if (!location.hash.startsWith(`#replay/${key}`)) return;
    const query = new URLSearchParams(location.hash.split("?")[1]);
    const faults = [];
    const numbered = (name, count) => {
      const given = query.get(name) ?? "";
      if (/^(0|[1-9]\d*|)$/.test(given) && Number(given) < count) return given;
      faults.push(`This link asks for ${name} ${given}, but this game has 0 to ${count - 1}.`);
      return "";
    };
    const wanted = query.get("policy") ?? game.policy;
    const names = [...new Set(["", ...game.policies, wanted])];
    fillSelect(policy, names.map((name) => [name, name || "none"]), wanted);
    viewer.value = numbered("view", game.players.length);
    seat = numbered("seat", game.players.length);
    weights = query.get("weights") ?? "";
    const at = Number(numbered("step", game.steps + 1));
    if (faults.length || lenses() !== loaded) showError(faults.join(" "));
    pause();
    if (lenses() !== loaded) loaded = undefined;
    seek(at);
    return loaded ?? reload();
  }

  openTable(game, "replay");
  const seats = game.players.map((_, each) => [`${each}`, `Player ${each}`]);
  fillSelect(viewer, [["", "Whole truth"], ...seats]);
  fillSelect(subject, seats);
  viewer.onchange = () => (location.hash = link(step));
  policy.onchange = () => {
    weights = "";
    location.hash = link(step);
  };
  subject.onchange = () => {
    seat = subject.value;
    location.hash = link(step);
  };
  byId("download").href = `api/${path}/file`;
  byId("scrub").max = game.steps;
  byId("scrub").oninput = (event) => seek(Number(event.target.value));
  byId("run").onclick = () => (timer ? pause() : run());
  const jumps = {
    Home: () => 0,
    ArrowLeft: () => step - 1,
    ArrowRight: () => step + 1,
    End: () => game.steps,
    n: () => nextMoment(step, 1),
    p: () => nextMoment(step, -1),
  };
  const buttons = { first: "Home", back: "ArrowLeft", next: "ArrowRight", last: "End" };
  for (const [id, name] of Object.entries(buttons)) byId(id).onclick = () => seek(jumps[name]());
  const onKey = (event) => {
    if (!(event.key in jumps && isShortcut(event))) return;
    event.preventDefault();
    seek(jumps[event.key]());
  };
  addEventListener("keydown", onKey, { signal: left });
  addEventListener("hashchange", follow, { signal: left });
  narrow.addEventListener("change", () => seek(step), { signal: left });
  left.addEventListener("abort", pause);
  await follow();
}

// A game in which the person holds a seat.

import { closeMenu, drawBoard } from "./board.js";
import { onChoice } from "./choosing.js";
import { connect } from "./connection.js";
import { byId, fillSelect, html, isShortcut } from "./dom.js";
import { followStory, offerRecap, showRecap, storyLines } from "./journal.js";
import { narrow, read, showPane } from "./layout.js";
import { markHint, moveFor } from "./moves.js";
import { checklist, debrief, lossList, resultOf, teamResult } from "./results.js";
import { get, post, reporting, showError, working } from "./server.js";
import { openTable, showFrame } from "./table.js";

const LATEST_LINES = { deciding: 2, watching: 12 };

/** `left` is aborted when the person goes to another page. */
export async function openLive(key, left) {
  const path = `sittings/${key}`;
  const game = await working("Opening the table", get(path, { narrow: narrow.matches }));
  if (left.aborted) return;
  game.players = game.players.map((name) => (name === "person" ? "you" : name));
  const saying = Object.assign(byId("saying"), { value: "" });
  let frame;

  function choose(move) {
    closeMenu();
    showRecap(false);
    showError("");
    for (const line of byId("story").querySelectorAll(":not(.past)")) line.classList.add("past");
    server.act(move, frame.can_talk ? saying.value : "");
  }

  function show(next, from) {
    const ended = Boolean(frame?.ending);
    const lostFocus = document.activeElement.closest("#moves, #menu, #cancel, #hint, #pause");
    showFrame(game, (frame = next), choose);
    showAim(game, frame);
    tell(frame, from);
    if (offerRecap(frame.recap)) byId("latest").replaceChildren();
    if (Object.keys(frame.quotes).some((at) => from && frame.news[at][0] === frame.seat)) saying.value = "";
    Object.assign(saying, { hidden: !game.heard || Boolean(frame.ending), disabled: !frame.can_talk });
    byId("cancel").hidden = !frame.can_cancel;
    byId("hint").hidden = !frame.moves.length;
    byId("pause").hidden = frame.moves.length > 0;
    byId("advice").hidden = Boolean(frame.ending);
    byId("afterwards").hidden = !frame.ending;
    if (frame.ending && !ended) showEnding(game, frame, key);
    if (lostFocus || document.activeElement === document.body) {
      byId("caption").focus({ preventScroll: true });
    }
  }

  /** The moves stay open while the adviser thinks. An answer that comes too late is dropped. */
  const hint = reporting(async (pressed) => {
    const agent = byId("adviser").value;
    const asker = document.activeElement;
    const advice = await working(`${agent} is thinking`, post(`${path}/hint`, { agent }));
    if (left.aborted || advice.moment !== frame.moment) return;
    drawBoard(game, { ...frame, ...advice }, choose);
    const move = markHint(advice);
    byId("meaning").textContent = `${agent} would choose: ${move.ariaLabel}`;
    if (document.activeElement === asker && !pressed) move.focus();
  }, left);

  function onKey(event) {
    if (!isShortcut(event) || event.target.closest("#story, #facts, #debrief")) return;
    const move = moveFor(event.key);
    if (move) move.focus();
    else if (event.key === "Escape" && frame.can_cancel) byId("cancel").click();
    else if (event.key.toLowerCase() === "h" && !event.repeat && frame.moves.length) hint();
    else return;
    event.preventDefault();
  }

  openTable(game, "live");
  const advisers = game.agents.map((name) => [name, name]);
  remember(fillSelect(byId("adviser"), advisers, game.usual), `${game.name} adviser`);
  remember(byId("pace"), "pace");
  const server = connect(path, game.frame, show, left);
  onChoice(byId("cancel"), server.cancel);
  byId("hint").onclick = hint;
  addEventListener("keydown", onKey, { signal: left });
}

function remember(select, name) {
  const kept = localStorage.getItem(name);
  if ([...select.options].some(({ value }) => value === kept)) select.value = kept;
  select.onchange = () => localStorage.setItem(name, select.value);
}

/** The person's role, status and what is still to do. It opens the whole checklist. */
function showAim(game, { traitor, objectives, to_do, status, ending }) {
  const role = traitor ? `You are the ${game.traitor}. ` : game.cooperative ? "" : "You are loyal. ";
  const lacking = to_do.map(({ text, progress }) => `${text} (${progress})`).join(" · ");
  const rest = lacking ? `To do: ${lacking}` : objectives.length ? "All is met, so far." : "";
  const aim = byId("aim");
  aim.replaceChildren(html("span", {}, html("b", { className: traitor ? "lost" : "" }, role), rest));
  aim.append(html("strong", {}, status.join(" · ")));
  aim.hidden = Boolean(ending) || !aim.textContent;
  aim.disabled = !objectives.length;
  aim.onclick = () => read("What you are trying to do", ...objectives.map(checklist));
}

/** A small screen has the newest lines beside the moves. */
function tell(frame, from) {
  const story = byId("story");
  while (story.childElementCount > from) story.lastChild.remove();
  story.append(...storyLines(frame.news, frame));
  followStory();
  const fresh = [...story.querySelectorAll("li:not(.past)")];
  const latest = fresh.slice(-LATEST_LINES[frame.moves.length ? "deciding" : "watching"]);
  byId("latest").replaceChildren(...latest.map((line) => line.cloneNode(true)));
}

/** A finished game is also a replay, under the same key. */
function showEnding(game, frame, key) {
  const own = game.cooperative ? teamResult(frame.ending) : resultOf(game, frame.ending, frame.seat);
  byId("ending").replaceChildren(own, ...(game.cooperative ? [lossList(frame.ending)] : []));
  const link = (step) => `#replay/${key}?step=${step}`;
  byId("debrief").replaceChildren(...debrief(game, frame, link));
  byId("review").href = `#replay/${key}`;
  byId("save").href = `api/replays/${key}/file`;
  byId("tabs").firstElementChild.hidden = false;
  // With no roles to reveal, the last position says more than the list of results.
  showPane(game.cooperative ? "table" : "debrief");
}

// A game in which the person holds a seat.

import { closeMenu, drawBoard } from "./board.js";
import { onChoice } from "./choosing.js";
import { connect } from "./connection.js";
import { byId, fillSelect, html, isShortcut } from "./dom.js";
import { narrow, read, scrollStory, showPane } from "./layout.js";
import { markHint, moveFor } from "./moves.js";
import { checklist, debrief, resultOf, teamResult } from "./results.js";
import { get, post, reporting, showError, working } from "./server.js";
import { openTable, showFrame, storyLines } from "./table.js";

/** `left` is aborted when the person goes to another page. */
export async function openLive(key, left) {
  const path = `sittings/${key}`;
  const game = await working("Opening the table", get(path, { narrow: narrow.matches }));
  if (left.aborted) return;
  game.players = game.players.map((name) => (name === "person" ? "you" : name));
  let frame;

  function choose(action) {
    closeMenu();
    showError("");
    for (const line of byId("story").querySelectorAll(":not(.past)")) line.classList.add("past");
    server.act(action);
  }

  function show(next, from) {
    const ended = Boolean(frame?.ending);
    const lostFocus = document.activeElement.closest("#moves, #menu, #cancel, #hint");
    showFrame(game, (frame = next), choose);
    showAim(game, frame);
    tell(frame, from);
    byId("cancel").hidden = !frame.can_cancel;
    byId("hint").disabled = !frame.moves.length;
    byId("advice").hidden = Boolean(frame.ending);
    byId("afterwards").hidden = !frame.ending;
    if (frame.ending && !ended) showEnding(game, frame, key);
    if (lostFocus || document.activeElement === document.body) {
      byId("caption").focus({ preventScroll: true });
    }
  }

  /** The moves stay open while the adviser thinks. An answer that comes too late is dropped. */
  const hint = reporting(async () => {
    const agent = byId("adviser").value;
    const asker = document.activeElement;
    const advice = await working(`${agent} is thinking`, post(`${path}/hint`, { agent }));
    if (left.aborted || advice.moment !== frame.moment) return;
    drawBoard(game, { ...frame, ...advice }, choose);
    const move = markHint(advice);
    byId("meaning").textContent = `${agent} would choose: ${move.ariaLabel}`;
    if (document.activeElement === asker && asker !== byId("hint")) move.focus();
    else move.scrollIntoView({ block: "nearest" });
  }, left);

  function onKey(event) {
    if (!isShortcut(event) || event.target.closest("#story, #debrief")) return;
    const move = moveFor(event.key);
    if (move) move.focus();
    else if (event.key === "Escape" && frame.can_cancel) byId("cancel").click();
    else if (event.key.toLowerCase() === "h" && !event.repeat) byId("hint").click();
    else return;
    event.preventDefault();
  }

  openTable(game, "live");
  const advisers = game.agents.map((name) => [name, name]);
  fillSelect(byId("adviser"), advisers, "expert");
  const server = connect(path, game.frame, show, left);
  onChoice(byId("cancel"), server.cancel);
  byId("hint").onclick = hint;
  addEventListener("keydown", onKey, { signal: left });
}

/** The person's role and what is still to do. It opens the whole checklist. */
function showAim(game, { traitor, objectives, to_do, ending }) {
  const role = traitor ? `You are the ${game.traitor}. ` : game.cooperative ? "" : "You are loyal. ";
  const lacking = to_do.map(({ text, progress }) => `${text} (${progress})`).join(" · ");
  const rest = lacking ? `To do: ${lacking}` : objectives.length ? "All is met, so far." : "";
  const aim = byId("aim");
  aim.replaceChildren(html("span", {}, html("b", { className: traitor ? "lost" : "" }, role), rest));
  aim.hidden = Boolean(ending) || !(role || rest);
  aim.disabled = !objectives.length;
  aim.onclick = () => read("What you are trying to do", ...objectives.map(checklist));
}

function tell({ news, notable }, from) {
  const story = byId("story");
  while (story.childElementCount > from) story.lastChild.remove();
  story.append(...storyLines(news, notable));
  scrollStory();
  const latest = [...story.querySelectorAll(".notable:not(.past)")].at(-1) ?? story.lastChild;
  byId("latest").textContent = latest?.textContent ?? "";
}

/** A finished game is also a replay, under the same key. */
function showEnding(game, frame, key) {
  const own = game.cooperative ? teamResult(frame.ending) : resultOf(game, frame.ending, frame.seat);
  byId("ending").replaceChildren(own);
  const link = (step) => `#replay/${key}?step=${step}`;
  byId("debrief").replaceChildren(...debrief(game, frame, link));
  byId("review").href = `#replay/${key}`;
  byId("save").href = `api/replays/${key}/file`;
  byId("tabs").firstElementChild.hidden = false;
  // With no roles to reveal, the last position says more than the list of results.
  showPane(game.cooperative ? "table" : "debrief");
}

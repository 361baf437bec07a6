// One gesture makes one move, although the next moves appear under the same finger.

import { byId } from "./dom.js";

const DOUBLE_TAP_TIME = 450;
const DOUBLE_TAP_REACH = 12;

/** Keep the pointer off an element until it moves away, or a double tap could no longer end. */
export function shield(element, click) {
  if (!click.detail) return;
  const lifted = new AbortController();
  const lift = () => {
    if (!lifted.signal.aborted) element.classList.remove("shielded");
    lifted.abort();
  };
  const onMove = ({ clientX, clientY }) =>
    Math.hypot(clientX - click.clientX, clientY - click.clientY) > DOUBLE_TAP_REACH && lift();
  element.classList.add("shielded");
  addEventListener("pointermove", onMove, { signal: lifted.signal });
  setTimeout(lift, DOUBLE_TAP_TIME);
}

/** Focus leaves the moves as one is made, so a second Enter finds nothing to press. */
export function onChoice(button, act) {
  button.onclick = (event) => {
    if (event.detail > 1) return;
    shield(document.querySelector("main"), event);
    byId("caption").focus({ preventScroll: true });
    act();
  };
  return button;
}

// A press plays what it was on when it began, and one gesture makes one move.

import { byId } from "./dom.js";

const DOUBLE_TAP_TIME = 450;
const DOUBLE_TAP_REACH = 24;

let pressed = null;
let shielded = null;

const isShielded = ({ clientX, clientY }) =>
  shielded && Math.hypot(clientX - shielded.clientX, clientY - shielded.clientY) < DOUBLE_TAP_REACH;

addEventListener("pointerdown", (event) => {
  // A finger closes a card by touching anything else.
  const outside = byId("menu").matches(":popover-open") && !event.target.closest("#menu");
  const dismisses = outside && event.pointerType !== "mouse";
  pressed = isShielded(event) || dismisses ? null : event.target.closest("button");
});
addEventListener("pointermove", (event) => isShielded(event) || (shielded = null));

/** After a click that puts other moves under the pointer, the rest of a double tap plays none. */
export function shield(click) {
  shielded = click.detail ? click : null;
  setTimeout(() => shielded === click && (shielded = null), DOUBLE_TAP_TIME);
}

/** Focus leaves the moves as one is made, so a second Enter finds nothing to press. */
export function onChoice(button, act) {
  button.onclick = (event) => {
    const doubleClick = event.detail > 1 && event.pointerType !== "touch";
    if (doubleClick || (event.detail && pressed !== button)) return;
    shield(event);
    byId("caption").focus({ preventScroll: true });
    act();
  };
  button.onkeydown = button.onkeyup = (event) => event.key !== " ";
  return button;
}

// Keeps a tap or a key that was meant for one thing from making a move that cannot be undone.
//
// Such controls have the class `final`. When they appear unasked, they take no press until the player has
// paused for SETTLE. So someone who is tapping to hurry the rivals along never answers a call by accident.

const SETTLE = 400; // milliseconds
const LONGEST_PRESS = 1500; // after which the page stops waiting for a finger to lift
let timer;
let device = matchMedia("(pointer: coarse)").matches ? "touch" : "mouse";
let lift = Promise.resolve();

export const settling = () => document.body.classList.contains("settling");

export function settle() {
  clearTimeout(timer);
  document.body.classList.add("settling");
  timer = setTimeout(() => document.body.classList.remove("settling"), SETTLE);
}

/** What the player last used: "mouse", "keys", or "touch", which includes a pen. */
export const lastDevice = () => device;

/** Kept once nothing is pressed. A late reply waits for it, so as not to redraw what is under a finger. */
export const lifted = () => lift;

addEventListener(
  "pointerdown",
  (event) => {
    device = event.pointerType === "mouse" ? "mouse" : "touch";
    if (settling()) settle();
    lift = new Promise((resolve) => {
      const afterClick = () => setTimeout(resolve, 30);
      for (const type of ["pointerup", "pointercancel"]) addEventListener(type, afterClick, { once: true });
      setTimeout(resolve, LONGEST_PRESS);
    });
  },
  true,
);

addEventListener(
  "keydown",
  (event) => {
    device = "keys";
    if (settling() && (event.repeat || ["Enter", " "].includes(event.key))) settle();
  },
  true,
);

// The style sheet already stops pointers. This is for keys.
addEventListener(
  "click",
  (event) => {
    if (!settling() || !event.target.closest(".final")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

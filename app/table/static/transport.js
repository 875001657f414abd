// A replay's bar. It is built once and then only updated, so that no button moves and no drag is lost.

import { button, byId, fill, h } from "./dom.js";
import { t } from "./words.js";

export class Transport {
  dragging = false;

  constructor(replay) {
    const key = (name, face, act) => Object.assign(button(name, face, act), { title: t(name), ariaLabel: t(name) });
    this.toggle = key("run", "", () => replay.run(!replay.timer));
    const grab = () => {
      this.dragging = true;
      replay.run(false);
    };
    const release = () => (this.dragging = false);
    const onchange = () => replay.go({ step: Number(this.slider.value) });
    const events = { onpointerdown: grab, onpointerup: release, onpointercancel: release, onchange };
    this.slider = h("input", { type: "range", min: 0, "aria-label": t("move"), "data-key": "slider", ...events });
    this.told = h(".told");
    this.counter = h("span.counter");
    const keys = [
      key("earlier_round", "«", () => replay.jump(false)),
      key("back", "‹", () => replay.step(-1)),
      this.toggle,
      key("forward", "›", () => replay.step(1)),
      key("next_round", "»", () => replay.jump(true)),
    ];
    byId("bar").className = "replaying";
    fill(byId("bar"), this.told, h(".transport", null, keys, this.slider, this.counter));
  }

  showRunning(running) {
    const name = t(running ? "pause" : "run");
    Object.assign(this.toggle, { textContent: running ? "❚❚" : "▶\uFE0E", title: name, ariaLabel: name });
  }

  show({ step, steps, move, moves }, told) {
    fill(this.told, told);
    this.slider.max = steps;
    if (!this.dragging) this.slider.value = step;
    this.counter.textContent = `${Math.min(move, moves)} / ${moves}`;
  }
}

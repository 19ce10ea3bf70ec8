// Turns clicks and keys into corrections.

import { find, make, notify, onClick } from "./dom.js";
import { label } from "./labels.js";

/** The marks, in the order in which they stand in one gap. */
const ORDER = [..."》，。；：？！、’”“‘《"];
const PAIRED = "“”‘’《》";
const MARK_KEYS = new Map(
  [...",.;:?!\\[]{}<>"].map((key, index) => [key, `，。；：？！、${PAIRED}`[index]]),
);

/**
 * Takes a mark out of a gap, or puts it in. A gap has at most one that is not paired.
 * @param {string} holds
 * @param {string} mark
 */
function toggled(holds, mark) {
  const stays = (/** @type {string} */ other) =>
    holds.includes(other) && (PAIRED.includes(other) || PAIRED.includes(mark));
  return ORDER.filter((other) => (other === mark ? !holds.includes(mark) : stays(other))).join("");
}

export class Desk {
  /** @param {import("./reader.js").Reader} reader */
  constructor(reader) {
    this.reader = reader;
    this.work = reader.work;
    this.hasMarks = this.work.saved.job === "punctuate";
    /** Actions take turns, so that keys typed ahead land where the cursor will be. */
    this.queue = Promise.resolve();
    onClick("accept", () => this.act(() => this.accept()));
    onClick("next", () => this.act(() => this.jump(1)));
    onClick("previous", () => this.act(() => this.jump(-1)));
    onClick("undo", () => this.act(() => this.travel(-1)));
    onClick("redo", () => this.act(() => this.travel(1)));
    for (const button of document.querySelectorAll("button")) {
      const { holds, mark } = button.dataset;
      if (holds !== undefined) button.onclick = () => this.act(() => this.correct(() => holds));
      if (mark) button.onclick = () => this.act(() => this.toggle(mark));
    }
    find("book", HTMLElement).onclick = (event) => this.click(event);
    document.onkeydown = (event) => this.press(event);
    this.describe();
  }

  /** @param {() => unknown} action */
  act(action) {
    const turn = this.queue.then(async () => {
      notify();
      await action();
      find("reader", HTMLElement).focus({ preventScroll: true });
      this.describe();
    });
    this.queue = turn.catch(() => {});
    return turn.then(() => this.work.save());
  }

  /** @param {MouseEvent} event */
  click(event) {
    const place = this.reader.placeAt(event);
    if (place === undefined || getSelection()?.type === "Range") return;
    this.act(() => {
      this.reader.select(place);
      if (!this.hasMarks) this.toggle(" ");
    });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const action = this.actionOf(event);
    const target = event.target instanceof Element ? event.target : document.body;
    const isForControl =
      target.closest("select, dialog") ||
      (target.closest("button, a") && " Enter".includes(event.key));
    if (action && !isForControl && document.body.dataset.job) {
      event.preventDefault();
      this.act(action);
    }
  }

  /**
   * Letters go by their keys' places, since an input method or a Korean layout gives other ones.
   * @param {KeyboardEvent} event
   * @returns {(() => unknown) | undefined}
   */
  actionOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
    const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", "");
    if ((ctrlKey || metaKey) && !altKey) {
      if (letter === "Z") return () => this.travel(shiftKey ? 1 : -1);
      return letter === "Y" ? () => this.travel(1) : undefined;
    }
    const isVertical = find("reader", HTMLElement).classList.contains("vertical");
    const [back, on] = isVertical ? ["ArrowUp", "ArrowDown"] : ["ArrowLeft", "ArrowRight"];
    const mark = MARK_KEYS.get(key) ?? ORDER.find((own) => own === key);
    if (mark && this.hasMarks) return () => this.toggle(mark);
    if (altKey) return undefined;
    if (letter === "N") return () => this.jump(shiftKey ? -1 : 1);
    if (key === back || key === on) return () => this.reader.move(key === on ? 1 : -1, false);
    if (key === "Enter") return () => this.accept();
    if (key === "Backspace" || key === "Delete") return () => this.correct(() => "");
    return key === " " ? () => this.toggle(this.hasMarks ? "，" : " ") : undefined;
  }

  /** @param {(holds: string) => string} change */
  correct(change) {
    const { current, cursor } = this.reader;
    if (!current) return notify(label("noCursor"));
    this.work.correct(cursor, change(current.holds(cursor)));
    current.decode();
  }

  /** @param {string} mark */
  toggle(mark) {
    this.correct((holds) => (this.hasMarks ? toggled(holds, mark) : holds ? "" : " "));
  }

  accept() {
    if (this.reader.current) this.correct((holds) => holds.replace(/ +/, " "));
    return this.jump(1);
  }

  /** @param {-1 | 1} direction */
  async jump(direction) {
    if (!(await this.reader.move(direction, true))) notify(label("noDoubt"));
  }

  /** @param {-1 | 1} direction */
  travel(direction) {
    const place = this.work.travel(direction);
    if (place === undefined) return;
    this.reader.select(place);
    this.reader.current?.decode();
  }

  /** Says what is at the cursor, also to a screen reader, and what can be done. */
  describe() {
    const { current, cursor } = this.reader;
    const { steps, done } = this.work.progress;
    const parts = [label("count", this.work.corrections.size)];
    if (current) {
      const [text, at] = [[...current.text], cursor - current.start];
      const gap = current.correction(cursor) === undefined && current.gaps.get(cursor);
      const before = text
        .slice(Math.max(at - 3, 0), at)
        .join("")
        .trim();
      parts.push(`${before}[${current.holds(cursor)}]${text.slice(at, at + 3).join("")}`);
      if (gap) parts.push(label("sure", Math.round(100 * gap.confidence)));
    }
    find("status", HTMLElement).textContent = parts.join(" · ");
    find("keys", HTMLElement).textContent = label(this.hasMarks ? "markKeys" : "wordKeys");
    find("undo", HTMLButtonElement).disabled = done === 0;
    find("redo", HTMLButtonElement).disabled = done === steps.length;
    for (const id of ["export-corpus", "learn"]) find(id, HTMLButtonElement).disabled = done === 0;
  }
}

for (const [key, mark] of MARK_KEYS) {
  const button = find("marks", HTMLElement).appendChild(make("button", mark));
  Object.assign(button, { type: "button", title: key });
  button.dataset.mark = mark;
}

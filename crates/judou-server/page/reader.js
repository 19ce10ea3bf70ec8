// The text as a book, with a cursor on one of its gaps.

import { find } from "./dom.js";
import { Passage } from "./passage.js";

/** @typedef {-1 | 1} Direction */

export class Reader {
  /**
   * @param {import("./work.js").Work} work
   * @param {string[]} texts
   */
  constructor(work, texts) {
    this.work = work;
    /** @type {Passage[]} */
    this.passages = [];
    for (const text of texts) this.passages.push(new Passage(work, text, this.passages.at(-1)));
    const byElement = new Map(this.passages.map((passage) => [passage.element, passage]));
    /** @type {IntersectionObserverCallback} */
    const prepare = (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        byElement.get(/** @type {HTMLElement} */ (target))?.prepare();
      }
    };
    const root = find("reader", HTMLElement);
    this.observer = new IntersectionObserver(prepare, { root, rootMargin: "100%" });
    find("book", HTMLElement).replaceChildren();
    for (const { element } of this.passages) {
      find("book", HTMLElement).append(element);
      this.observer.observe(element);
    }
    root.scrollTo(0, 0);
  }

  get cursor() {
    return this.work.progress.cursor;
  }

  /** The passage of the cursor, if there is a cursor. */
  get current() {
    return this.passages.find((passage) => passage.owns(this.cursor));
  }

  /** @param {number} place */
  select(place) {
    this.work.progress.cursor = place;
    this.current?.prepare();
    document.querySelector(".cursor")?.classList.remove("cursor");
    const cell = this.current?.cells.get(place)?.element;
    cell?.classList.add("cursor");
    cell?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /**
   * Moves to the nearest gap in a direction, or to the nearest doubtful one, if there is any.
   * @param {Direction} direction
   * @param {boolean} onlyDoubtful
   */
  async move(direction, onlyDoubtful) {
    const from = this.current ? this.passages.indexOf(this.current) : 0;
    for (let index = from; this.passages[index]; index += direction) {
      const passage = this.passages[index];
      const decoding = passage.prepare();
      if (onlyDoubtful) await decoding;
      const places = [...passage.cells.keys()].filter(
        (place) =>
          (place - this.cursor) * direction > 0 &&
          passage.owns(place) &&
          (!onlyDoubtful || passage.isDoubtful(place)),
      );
      const nearest = places.at(direction > 0 ? 0 : -1);
      if (nearest !== undefined) {
        this.select(nearest);
        return true;
      }
    }
    return false;
  }

  /**
   * The gap nearest to a click, which may be the one before the character under it.
   * @param {MouseEvent} event
   */
  placeAt({ target, clientX, clientY }) {
    const cell = target instanceof Element && target.closest("[data-place]");
    if (!(cell instanceof HTMLElement)) return undefined;
    const character = new Range();
    character.selectNode(cell.firstChild ?? cell);
    const box = character.getBoundingClientRect();
    const isVertical = find("reader", HTMLElement).classList.contains("vertical");
    const share = isVertical ? (clientY - box.top) / box.height : (clientX - box.left) / box.width;
    const before = target === cell && share < 0.5 && cell.previousSibling;
    return Number((before instanceof HTMLElement ? before : cell).dataset.place);
  }

  repaint() {
    for (const passage of this.passages) passage.paint();
  }

  close() {
    this.observer.disconnect();
  }
}

// One stretch of the text on the page. It is set, and decoded, only when it is needed.

import * as api from "./api.js";
import { make } from "./dom.js";

/**
 * A character, and the gap after it. `given` is the text's own spaces there.
 * @typedef {{ element: HTMLElement, given: string, gap?: HTMLElement, look?: string }} Cell
 */

const graphemes = new Intl.Segmenter(undefined, { granularity: "grapheme" });
const UPRIGHT = new Map([..."“”‘’"].map((quote, index) => [quote, "「」『』"[index]]));

/** @param {string | undefined} character */
const isVisible = (character) => character !== undefined && /\P{White_Space}/u.test(character);

/** @param {HTMLElement} cell */
const isBesidePunctuation = ({ textContent, nextSibling }) =>
  /\p{P}/u.test(`${textContent}${nextSibling?.textContent?.[0]}`);

/**
 * Places count code points, and JavaScript counts UTF-16 units.
 * @param {string} text
 */
export const lengthOf = (text) => text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0);

export class Passage {
  /**
   * @param {import("./work.js").Work} work
   * @param {string} text
   * @param {Passage | undefined} before
   */
  constructor(work, text, before) {
    this.work = work;
    this.text = text;
    /** @type {number} */
    this.start = before?.end ?? 0;
    this.end = this.start + lengthOf(text);
    /** Where a line was cut, the place belongs to the passage before. */
    this.isCut = before?.endsInLine() ?? false;
    /** @type {Map<number, Cell>} */
    this.cells = new Map();
    /** @type {Map<number, api.Gap>} */
    this.gaps = new Map();
    /** @type {Promise<void> | undefined} */
    this.decoding = undefined;
    this.element = make("section");
    const lines = text.length / 30 + 1.4 * (text.match(/\n/g)?.length ?? 0);
    this.element.style.setProperty("--estimate", `${Math.ceil(2.1 * lines)}em`);
    this.element.style.blockSize = "var(--estimate)";
  }

  /** Sets the text and decodes it, unless that is done. */
  prepare() {
    if (!this.element.firstChild) this.set();
    return this.decoding ?? this.decode();
  }

  set() {
    let start = this.start;
    for (const [line, text] of this.text.matchAll(/(?!$)([^\r\n]*)(?:\r\n?|\n|$)/g)) {
      this.element.append(this.paragraph(text, start));
      start += lengthOf(line);
    }
    this.element.style.blockSize = "";
  }

  /**
   * @param {string} text
   * @param {number} place
   */
  paragraph(text, place) {
    const { job } = this.work.saved;
    const units = Array.from(graphemes.segment(text), (unit) => unit.segment);
    const paragraph = make("p");
    /** @type {(character: string, given: string) => void} */
    const addCell = (character, given) => {
      const element = paragraph.appendChild(make("span", character));
      element.dataset.place = String(place);
      this.cells.set(place, { element, given });
    };
    const first = units.findIndex(isVisible);
    for (let index = 0; index < units.length; ) {
      // A quotation may open before the first character.
      if (job === "punctuate" && index === first) addCell("", "");
      const unit = units[index++];
      let next = index;
      while (job === "space" && isVisible(unit) && units[next] === " ") next++;
      place += lengthOf(unit);
      if (isVisible(unit) && (job === "punctuate" || isVisible(units[next]))) {
        place += next - index;
        addCell(unit, " ".repeat(next - index));
        index = next;
      } else {
        paragraph.append(unit);
      }
    }
    return paragraph;
  }

  /** @param {number} place */
  owns(place) {
    return place >= this.start + Number(this.isCut) && place < this.end + Number(this.endsInLine());
  }

  /** @returns {boolean} */
  endsInLine() {
    return isVisible(this.text.at(-1));
  }

  /** Shows the corrections at once, then the text as it is decoded around them. */
  decode() {
    const own = [...this.work.corrections].filter(([place]) => this.owns(place));
    const corrections = Object.fromEntries(
      own.map(([place, holds]) => [place - this.start, holds]),
    );
    const decoding = api.review({ ...this.work.choice, text: this.text, corrections }).then(
      (gaps) => {
        // A later edit may have overtaken this one.
        if (this.decoding !== decoding) return;
        this.gaps = new Map(gaps.map((gap) => [this.start + gap.place, gap]));
        this.paint();
        this.element.ariaBusy = "false";
      },
      (error) => {
        if (this.decoding === decoding) this.decoding = undefined;
        throw error;
      },
    );
    this.decoding = decoding;
    this.element.ariaBusy = "true";
    this.paint();
    return decoding;
  }

  /** @param {number} place */
  correction(place) {
    return this.owns(place) ? this.work.corrections.get(place) : undefined;
  }

  /** @param {number} place */
  holds(place) {
    const decoded = this.gaps.get(place)?.holds;
    return this.correction(place) ?? decoded ?? this.cells.get(place)?.given ?? "";
  }

  /** @param {number} place */
  isDoubtful(place) {
    return this.correction(place) === undefined && Boolean(this.gaps.get(place)?.is_doubtful);
  }

  paint() {
    const { job, isVertical } = this.work.saved;
    for (const [place, cell] of this.cells) {
      const holds = this.holds(place);
      const classes = Object.entries({
        own: this.correction(place) !== undefined,
        doubtful: this.isDoubtful(place),
        blank: holds.startsWith(" "),
        plain: holds === " " && isBesidePunctuation(cell.element),
        inserted: job === "space" && holds && !cell.given,
        deleted: !holds && cell.given,
      }).flatMap(([name, applies]) => (applies ? name : []));
      const upright = isVertical ? Array.from(holds, (mark) => UPRIGHT.get(mark) ?? mark) : [holds];
      const look = [...upright, ...classes].join("");
      if (look === (cell.look ?? "")) continue;
      cell.look = look;
      cell.gap ??= cell.element.appendChild(make("span"));
      cell.gap.textContent = upright.join("");
      cell.gap.className = look && ["gap", ...classes, ...(holds ? [] : ["empty"])].join(" ");
    }
  }
}

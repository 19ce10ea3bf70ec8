// What a person has done to one text. All that is shown follows from the text and the corrections.

import * as storage from "./storage.js";

/**
 * @typedef {import("./api.js").Job} Job
 * @typedef {[place: number, holds: string]} Step
 * @typedef {{ model: string | null, steps: Step[], done: number, cursor: number }} Progress
 * @typedef {{ id: string, name: string, job: Job, isVertical: boolean, changed: number }} Heading
 * @typedef {Heading & { progress: Partial<Record<Job, Progress>> }} Saved
 */

export class Work {
  /**
   * @param {Saved} saved
   * @param {import("./api.js").File} file
   */
  constructor(saved, file) {
    this.saved = saved;
    this.file = file;
    saved.progress[saved.job] ??= { model: null, steps: [], done: 0, cursor: -1 };
    this.progress = /** @type {Progress} */ (saved.progress[saved.job]);
    this.corrections = this.replay();
  }

  /** The job and model, as requests name them. */
  get choice() {
    return { job: this.saved.job, model: this.progress.model };
  }

  /** The whole work, as requests for an export or for learning have it. */
  get request() {
    return { ...this.choice, file: this.file, corrections: Object.fromEntries(this.corrections) };
  }

  replay() {
    return new Map(this.progress.steps.slice(0, this.progress.done));
  }

  /**
   * @param {number} place
   * @param {string} holds
   */
  correct(place, holds) {
    this.progress.steps.splice(this.progress.done++, Infinity, [place, holds]);
    this.corrections.set(place, holds);
  }

  /**
   * Undoes or redoes one step, and returns its place.
   * @param {-1 | 1} direction
   */
  travel(direction) {
    const step = this.progress.steps[this.progress.done + Math.min(direction, 0)];
    if (!step) return undefined;
    this.progress.done += direction;
    this.corrections = this.replay();
    return step[0];
  }

  save() {
    this.saved.changed = Date.now();
    return storage.save(this.saved);
  }
}

// Opens a text, and wires the bar above it.

import * as api from "./api.js";
import { Desk } from "./desk.js";
import { find, make, notify, onClick, saveAs } from "./dom.js";
import { label, language, setLanguage } from "./labels.js";
import { learn } from "./learning.js";
import { Reader } from "./reader.js";
import * as storage from "./storage.js";
import { Work } from "./work.js";

const LANGUAGES = { segment: "zh-Hans", space: "ko", punctuate: "zh-Hant" };
/** In base64, a larger file would not fit into a request. */
const MOST_MEBIBYTES = 11;

const catalogue = api.catalogue();
/** A text is open in one tab at a time, or each would save over the other's corrections. */
const tabs = new BroadcastChannel("judou");
/** @type {Desk | undefined} */
let desk;

/**
 * @param {Blob} blob
 * @param {string} name
 * @param {string} encoding
 */
async function begin(blob, name, encoding) {
  if (blob.size > MOST_MEBIBYTES << 20) return notify(label("tooLarge", MOST_MEBIBYTES));
  const reading = new FileReader();
  await new Promise((resolve, reject) => {
    Object.assign(reading, { onload: resolve, onerror: () => reject(reading.error) });
    reading.readAsDataURL(blob);
  });
  const file = { base64: String(reading.result).split(",")[1] ?? "", encoding };
  const { job, passages } = await api.open({ file });
  if (!passages.some((passage) => passage.trim())) return notify(label("empty"));
  const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  const saved = { id, name, job, isVertical: false, changed: Date.now(), progress: {} };
  await storage.save(saved, file);
  history.pushState(null, "", `#${id}`);
  await show(new Work(saved, file), passages);
}

/**
 * @param {Work} work
 * @param {string[]} [passages]
 */
async function show(work, passages) {
  const { saved, progress } = work;
  tabs.postMessage(saved.id);
  const { models, may_learn } = await catalogue;
  const names = models.filter(({ job }) => job === saved.job).map(({ name }) => name);
  notify();
  if (progress.model && !names.includes(progress.model)) {
    // A learnt model lives only as long as the server runs.
    const run = await api.run(progress.model).catch(() => notify(label("modelGone")));
    progress.model = run ? run.name : null;
  }
  passages ??= (await api.open({ file: work.file, ...work.choice })).passages;
  const options = [new Option(label("usualModel"), ""), ...names.map((name) => new Option(name))];
  if (progress.model && !names.includes(progress.model)) {
    options.push(new Option(label("learntModel"), progress.model));
  }
  find("model", HTMLSelectElement).replaceChildren(...options);
  find("model", HTMLSelectElement).hidden = options.length <= 2;
  find("model", HTMLSelectElement).value = progress.model ?? "";
  find("job", HTMLSelectElement).value = saved.job;
  find("title", HTMLElement).textContent = saved.name;
  find("book", HTMLElement).lang = LANGUAGES[saved.job];
  find("learn", HTMLElement).hidden = !may_learn;
  document.body.dataset.job = saved.job;
  orient(saved);
  desk?.reader.close();
  desk = new Desk(new Reader(work, passages));
  desk.reader.select(progress.cursor);
  find("reader", HTMLElement).focus();
  await work.save();
}

/** @param {import("./work.js").Saved} saved */
function orient({ job, isVertical }) {
  find("reader", HTMLElement).classList.toggle("vertical", isVertical && job === "punctuate");
  find("vertical", HTMLElement).ariaPressed = String(isVertical);
}

async function route() {
  const [saved, file] = await storage.load(location.hash.slice(1));
  if (saved) return show(new Work(saved, file));
  delete document.body.dataset.job;
  const works = (await storage.list()).sort((a, b) => b.changed - a.changed);
  find("recent-heading", HTMLElement).hidden = works.length === 0;
  find("recent", HTMLElement).replaceChildren(...works.map(entry));
}

/** @param {import("./work.js").Saved} saved */
function entry({ id, name, changed }) {
  const [item, forget] = [make("li"), make("button", label("forget"))];
  forget.onclick = () => confirm(label("sureToForget", name)) && storage.remove(id).then(route);
  const date = make("span", new Date(changed).toLocaleDateString(language()));
  item.append(Object.assign(make("a", name), { href: `#${id}` }), date, forget);
  return item;
}

/** @param {boolean} corpus */
async function exportWork(corpus) {
  if (!desk) return;
  const { request, saved } = desk.work;
  const [, stem, extension = ".txt"] = /^(.*?)(\.\w{1,5})?$/s.exec(saved.name) ?? [];
  find("status", HTMLElement).textContent = label("working");
  const blob = await api.exported({ ...request, corpus }).finally(() => desk?.describe());
  saveAs(blob, corpus ? `${stem}.corrections.jsonl` : `${stem}.judou${extension}`);
}

/** @param {(work: Work) => void} change */
function showChanged(change) {
  if (!desk) return undefined;
  change(desk.work);
  return show(new Work(desk.work.saved, desk.work.file));
}

/** @param {string | null} model */
const useModel = (model) => showChanged((work) => Object.assign(work.progress, { model }));

/**
 * @param {string} id
 * @param {(value: string) => unknown} action
 */
function onChoice(id, action) {
  const select = find(id, HTMLSelectElement);
  select.onchange = () => action(select.value);
}

onClick("begin", () => {
  const { value } = find("pasted", HTMLTextAreaElement);
  const name = [...value.trim().slice(0, 40).replace(/\s+/g, " ")].slice(0, 16).join("");
  return begin(new Blob([value]), name, "utf-8");
});
const chooser = find("file", HTMLInputElement);
onClick("choose", () => chooser.click());
chooser.onchange = async () => {
  const [file] = chooser.files ?? [];
  chooser.value = "";
  if (file) await begin(file, file.name, find("encoding", HTMLSelectElement).value);
};
onChoice("job", (job) => showChanged((work) => Object.assign(work.saved, { job })));
onChoice("model", (name) => useModel(name || null));
onChoice("language", (code) => {
  setLanguage(code);
  return route();
});
onClick("export-text", () => exportWork(false));
onClick("export-corpus", () => exportWork(true));
onClick("learn", async () => {
  const model = desk && (await learn(desk.work));
  if (model) await useModel(model);
});
onClick("vertical", () =>
  desk?.act(() => {
    if (!desk) return;
    desk.work.saved.isVertical = !desk.work.saved.isVertical;
    orient(desk.work.saved);
    desk.reader.repaint();
    desk.reader.select(desk.reader.cursor);
  }),
);
find("reader", HTMLElement).onwheel = function (event) {
  if (this instanceof HTMLElement && this.classList.contains("vertical"))
    this.scrollLeft -= event.deltaY;
};
tabs.onmessage = ({ data: id }) => {
  if (location.hash !== `#${id}`) return;
  desk?.reader.close();
  desk = undefined;
  location.hash = "";
  notify(label("elsewhere"));
};
window.onhashchange = route;
window.onunhandledrejection = (event) => {
  event.preventDefault();
  notify(event.reason?.message ?? String(event.reason));
};

setLanguage(language());
route();

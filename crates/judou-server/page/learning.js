// The dialog in which a model learns from the corrections.

import * as api from "./api.js";
import { find, make } from "./dom.js";
import { label } from "./labels.js";

const POLL_MILLISECONDS = 150;

/** @param {api.Report} report */
function described({ scores, is_trained, examples }) {
  if (!is_trained) return [make("p", label("noGain"))];
  const pairs = examples.slice(0, 5).map(({ before, after }) => {
    const pair = make("p");
    pair.append(make("del", before), make("ins", after));
    return pair;
  });
  const { lines, before, after } = scores;
  return [make("p", label("scores", lines, Math.round(before), Math.round(after))), ...pairs];
}

/**
 * Returns the new model's name, if the person chooses to use it.
 * @param {import("./work.js").Work} work
 */
export async function learn(work) {
  const dialog = find("learning", HTMLDialogElement);
  const [bar, report] = [find("progress", HTMLProgressElement), find("report", HTMLElement)];
  const [use, download] = [find("use", HTMLElement), find("download", HTMLAnchorElement)];
  const closed = new Promise((resolve) =>
    dialog.addEventListener("close", resolve, { once: true }),
  );
  use.hidden = download.hidden = true;
  bar.removeAttribute("value");
  report.replaceChildren();
  dialog.returnValue = "";
  dialog.showModal();
  try {
    let run = await api.startLearning(work.request);
    while (!run.report) {
      if (run.error) throw new Error(run.error);
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      run = await api.run(run.name);
      bar.value = run.progress;
    }
    report.append(...described(run.report));
    use.hidden = download.hidden = !run.report.is_trained;
    download.href = `v1/learning/${run.name}/model`;
    download.download = `${work.saved.job}-learnt.safetensors`;
    await closed;
    return dialog.returnValue === "use" ? run.name : undefined;
  } catch (error) {
    bar.value = 0;
    report.append(make("p", error instanceof Error ? error.message : String(error)));
    return undefined;
  }
}

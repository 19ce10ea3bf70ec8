// Every label, in English, Chinese and Korean. {0}, {1} and {2} take values.

const CODES = ["en", "zh", "ko"];

const LABELS = {
  welcome: ["Find the boundaries in a text", "分词、断句与标点", "띄어쓰기와 문장의 경계 찾기"],
  privacy: [
    "Chinese words, Korean spaces and Classical Chinese punctuation. Your work is kept in this browser.",
    "现代汉语分词、韩文分写、古文标点。校对进度保存在本浏览器中。",
    "중국어 단어 분리, 한국어 띄어쓰기, 한문 표점. 작업 내용은 이 브라우저에 저장됩니다.",
  ],
  paste: ["Paste your text here", "在此粘贴文本", "여기에 글을 붙여 넣으세요"],
  begin: ["Proofread", "开始校对", "교정 시작"],
  choose: ["Open a file…", "打开文件…", "파일 열기…"],
  encoding: ["File encoding", "文件编码", "파일 인코딩"],
  recent: ["Earlier work", "先前的文稿", "이전 작업"],
  forget: ["Delete", "删除", "삭제"],
  sureToForget: [
    "Delete {0} and its corrections?",
    "删除“{0}”及其校改？",
    "{0} 및 교정 내용을 삭제할까요?",
  ],
  language: ["Language", "语言", "언어"],
  job: ["Job", "任务", "작업"],
  segment: ["Chinese words", "汉语分词", "중국어 단어 분리"],
  space: ["Korean spacing", "韩文分写", "한국어 띄어쓰기"],
  punctuate: ["Classical punctuation", "古文标点", "한문 표점"],
  model: ["Model", "模型", "모델"],
  usualModel: ["Usual model", "默认模型", "기본 모델"],
  learntModel: ["Learnt model", "学得的模型", "학습한 모델"],
  text: ["Text", "正文", "본문"],
  vertical: ["Vertical", "竖排", "세로쓰기"],
  exportText: ["Export text", "导出文本", "본문 내보내기"],
  exportCorpus: ["Export corrections", "导出校改", "교정 내보내기"],
  learn: ["Learn from my corrections", "从我的校改中学习", "내 교정으로 학습"],
  join: ["Join", "合并", "붙이기"],
  split: ["Split", "切分", "띄우기"],
  noMark: ["No mark", "无标点", "부호 없음"],
  accept: ["Accept", "确认", "확정"],
  next: ["Next doubt ›", "下一疑处 ›", "다음 의심 ›"],
  previous: ["Previous doubt", "上一疑处", "이전 의심"],
  undo: ["Undo", "撤销", "실행 취소"],
  redo: ["Redo", "重做", "다시 실행"],
  wordKeys: [
    "N next doubt · arrows move · Space joins or splits · Enter accepts",
    "N 下一疑处 · 方向键移动 · 空格合并或切分 · 回车确认",
    "N 다음 의심 · 화살표 이동 · 스페이스 붙이기/띄우기 · 엔터 확정",
  ],
  markKeys: [
    "N next doubt · arrows move · , . ; : ? ! \\ [ ] < > set marks · Delete clears · Enter accepts",
    "N 下一疑处 · 方向键移动 · , . ; : ? ! \\ [ ] < > 加标点 · Delete 清除 · 回车确认",
    "N 다음 의심 · 화살표 이동 · , . ; : ? ! \\ [ ] < > 부호 입력 · Delete 지우기 · 엔터 확정",
  ],
  count: ["Corrections: {0}", "校改 {0} 处", "교정 {0}곳"],
  sure: ["{0}% sure", "把握 {0}%", "확신도 {0}%"],
  working: ["Working…", "处理中…", "처리 중…"],
  noCursor: [
    "First choose a gap in the text.",
    "请先在正文中选择位置。",
    "먼저 본문에서 위치를 고르세요.",
  ],
  noDoubt: [
    "There is no further doubtful gap.",
    "没有更多疑处了。",
    "더 이상 의심스러운 곳이 없습니다.",
  ],
  empty: ["There is no text.", "没有文本。", "글이 없습니다."],
  tooLarge: [
    "A file may have at most {0} MiB.",
    "文件最大为 {0} MiB。",
    "파일은 최대 {0} MiB입니다.",
  ],
  offline: [
    "The server does not answer. Your corrections are kept.",
    "服务器没有响应。校改已保存。",
    "서버가 응답하지 않습니다. 교정 내용은 저장되어 있습니다.",
  ],
  elsewhere: [
    "This text is now open in another tab, with all its corrections.",
    "本文及全部校改已在另一标签页中打开。",
    "이 글은 모든 교정 내용과 함께 다른 탭에서 열렸습니다.",
  ],
  modelGone: [
    "The server no longer has your model, so the usual one is in use. Your corrections are kept.",
    "服务器上已没有您的模型，现改用默认模型。校改已保存。",
    "서버에 모델이 없어 기본 모델을 사용합니다. 교정 내용은 저장되어 있습니다.",
  ],
  scores: [
    "Of the corrections in {0} lines that were held back, the model gets {1}% right before and {2}% after.",
    "在留出的 {0} 行校改中，学习前答对 {1}%，学习后答对 {2}%。",
    "따로 남겨 둔 {0}줄의 교정 가운데 학습 전에는 {1}%, 학습 후에는 {2}%를 맞혔습니다.",
  ],
  noGain: [
    "Learning did not improve the model. More corrections may help.",
    "学习未能改进模型，可再多做一些校改。",
    "학습으로 모델이 나아지지 않았습니다. 교정을 더 해 보세요.",
  ],
  use: ["Use this model", "使用此模型", "이 모델 사용"],
  download: ["Download", "下载", "내려받기"],
  close: ["Close", "关闭", "닫기"],
};

/** @typedef {keyof typeof LABELS} Key */

/** The language that was chosen, or else the browser's. */
export function language() {
  const wanted = [localStorage.getItem("language"), ...navigator.languages];
  return wanted.map((tag) => tag?.slice(0, 2) ?? "").find((code) => CODES.includes(code)) ?? "en";
}

/**
 * @param {Key} key
 * @param {...(string | number)} values
 */
export function label(key, ...values) {
  const text = LABELS[key][CODES.indexOf(language())];
  return text.replace(/\{(\d)\}/g, (_, index) => String(values[index]));
}

/** @param {string} code */
export function setLanguage(code) {
  localStorage.setItem("language", code);
  document.documentElement.lang = code;
  for (const element of document.querySelectorAll("[data-label], [data-name]")) {
    if (!(element instanceof HTMLElement)) continue;
    const { label: shown, name } = /** @type {Record<string, Key>} */ (element.dataset);
    if (shown) element.textContent = label(shown);
    if (name) element.ariaLabel = label(name);
    if (element instanceof HTMLTextAreaElement) element.placeholder = label(name);
    if (element instanceof HTMLSelectElement && name === "language") element.value = code;
  }
}

// The server's API. /openapi.json describes it in full.

import { label } from "./labels.js";

/**
 * @typedef {"segment" | "space" | "punctuate"} Job
 * @typedef {{ base64: string, encoding: string }} File
 * @typedef {Record<number, string>} Corrections
 * @typedef {{ job: Job, model: string | null }} Choice
 * @typedef {{ place: number, holds: string, confidence: number, is_doubtful: boolean }} Gap
 * @typedef {{ before: number, after: number, lines: number }} Scores
 * @typedef {{ before: string, after: string }} Example
 * @typedef {{ scores: Scores, is_trained: boolean, examples: Example[] }} Report
 * @typedef {{ name: string, progress: number, report: Report | null, error: string | null }} Run
 */

/**
 * @param {string} path
 * @param {object} [body]
 */
async function call(path, body) {
  const headers = { "Content-Type": "application/json" };
  const options = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`v1/${path}`, options).catch(() => {
    throw new Error(label("offline"));
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** @returns {Promise<{ models: { name: string, job: Job }[], may_learn: boolean }>} */
export const catalogue = async () => (await call("models")).json();

/**
 * @param {{ file: File } & Partial<Choice>} request
 * @returns {Promise<{ job: Job, passages: string[] }>}
 */
export const open = async (request) => (await call("open", request)).json();

/**
 * @param {Choice & { text: string, corrections: Corrections }} request
 * @returns {Promise<Gap[]>}
 */
export const review = async (request) => (await call("review", request)).json();

/** @param {Choice & { file: File, corrections: Corrections, corpus: boolean }} request */
export const exported = async (request) => (await call("export", request)).blob();

/**
 * @param {Choice & { file: File, corrections: Corrections }} request
 * @returns {Promise<Run>}
 */
export const startLearning = async (request) => (await call("learning", request)).json();

/**
 * @param {string} name
 * @returns {Promise<Run>}
 */
export const run = async (name) => (await call(`learning/${name}`)).json();

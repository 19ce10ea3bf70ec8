// The browser's own database. A work's file is stored once, and its record at each change.

/**
 * @typedef {import("./api.js").File} File
 * @typedef {import("./work.js").Saved} Saved
 * @typedef {"files" | "works"} Store
 */

/** @type {Store[]} */
const STORES = ["files", "works"];

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const opening = indexedDB.open("judou", 1);
opening.onupgradeneeded = () => {
  for (const store of STORES) opening.result.createObjectStore(store);
};
const database = result(opening);

/** @param {Store} store */
const reading = async (store) => (await database).transaction(store).objectStore(store);

/** @param {(transaction: IDBTransaction) => void} change */
async function write(change) {
  const transaction = (await database).transaction(STORES, "readwrite");
  change(transaction);
  transaction.commit();
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/**
 * @param {Saved} work
 * @param {File} [file]
 */
export const save = (work, file) =>
  write((transaction) => {
    transaction.objectStore("works").put(work, work.id);
    if (file) transaction.objectStore("files").put(file, work.id);
  });

/** @param {string} id */
export const remove = (id) =>
  write((transaction) => {
    for (const store of STORES) transaction.objectStore(store).delete(id);
  });

/**
 * @param {string} id
 * @returns {Promise<[Saved | undefined, File]>}
 */
export const load = async (id) => [
  await result((await reading("works")).get(id)),
  await result((await reading("files")).get(id)),
];

/** @returns {Promise<Saved[]>} */
export const list = async () => result((await reading("works")).getAll());

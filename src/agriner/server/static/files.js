// Files and folders, chosen or dropped, read into documents by the server.

import { both } from "./dom.js";
import { post, Refusal } from "./server.js";

/** Each file as `{file, path}`. The path has a slash only if the file came in a folder. */
export function chosen(list) {
  return [...list].map((file) => ({ file, path: file.webkitRelativePath || file.name }));
}

export async function dropped(transfer) {
  // A drop's items are gone after the first await.
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return entries.length ? walk(entries) : chosen(transfer.files);
}

async function walk(entries) {
  const found = [];
  for (const entry of entries) {
    if (entry.isFile) {
      found.push({
        file: await new Promise(entry.file.bind(entry)),
        path: entry.fullPath.slice(1),
      });
      continue;
    }
    const reader = entry.createReader();
    for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length;) {
      found.push(await walk(some));
    }
  }
  return found.flat();
}

/** Return the `documents`, `failures`, `notes` and `skipped` paths. One bad file costs no other. */
export async function readFiles(files, uploadBytes, signal, report) {
  files.sort((a, b) => a.path.localeCompare(b.path, "zh", { numeric: true }));
  const isWanted = await post(
    "page/choose",
    files.map(({ path }) => path),
    signal,
  );
  const [documents, failures, notes, skipped] = [[], [], [], []];
  for (const [index, { file, path }] of files.entries()) {
    if (!isWanted[index]) {
      skipped.push(path);
      continue;
    }
    const place = `${index + 1}/${files.length}`;
    report(both(`正在读取 ${place}：${path}`, `Reading ${place}: ${path}`), index / files.length);
    try {
      const read = await readFile(file, path, uploadBytes, signal);
      documents.push(read.results);
      failures.push(...read.failures);
      notes.push(...read.notes);
    } catch (error) {
      if (![413, 422, 500].includes(error.status)) throw error;
      failures.push(error.status === 422 ? error.message : `${path}: ${error.message}`);
    }
  }
  return { documents: documents.flat(), failures, notes, skipped };
}

async function readFile(file, path, uploadBytes, signal) {
  // A browser reports an upload that is cut short, or a file it cannot open, as a lost connection.
  if (file.size >= uploadBytes)
    throw new Refusal(413, `over the limit of ${uploadBytes >> 20} MB.`);
  const content = await file.arrayBuffer().catch(() => {
    throw new Refusal(422, `${path}: it cannot be opened. Close it, and choose it again.`);
  });
  const form = new FormData();
  form.append("files", new Blob([content]), path);
  return post("page/read", form, signal);
}

import { failure } from "./client";
import type { components } from "./schema";

type Schemas = components["schemas"];

/** `fetch` cannot report how much of a body has gone. */
function post<T>(url: string, file: File, signal?: AbortSignal, onSent?: (bytes: number) => void) {
  return new Promise<T>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.upload.onprogress = (event) => onSent?.(event.loaded);
    request.onloadend = () => {
      if (request.status >= 200 && request.status < 300) resolve(JSON.parse(request.responseText));
      else reject(failure(request.status, request.responseText));
    };
    signal?.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

/** Puts the files side by side in one folder of the server's. */
export async function upload(files: File[], signal: AbortSignal, onSent: (bytes: number) => void) {
  const uploads: Schemas["Upload"][] = [];
  let before = 0;
  for (const file of files) {
    signal.throwIfAborted();
    const query = new URLSearchParams({ name: file.name });
    if (uploads[0]) query.set("batch", uploads[0].batch);
    uploads.push(await post(`api/v1/uploads?${query}`, file, signal, (n) => onSent(before + n)));
    before += file.size;
  }
  return uploads;
}

export async function uploadReference(file: File): Promise<string> {
  return (await post<Schemas["ReferenceImage"]>("api/v1/references", file)).reference;
}

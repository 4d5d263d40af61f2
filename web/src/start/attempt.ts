import { signal } from "@preact/signals";
import { about, api, data, serverFacts } from "../api/client";
import type { Opening } from "../api/types";
import { upload } from "../api/upload";
import { go } from "../app/route";
import { formatBytes, plural } from "../ui/format";
import { messageOf } from "../ui/loaded";

/** Files that name the others with which they were dropped. */
const HEADER = /\.(mhd|nhdr|pvd|idx|vtm|pvt[iurps])$/i;
export const isTable = (name: string) => /\.(csv|tsv|txt|xls[xm]?|parquet)(\.gz)?$/i.test(name);

interface Attempt {
  name: string;
  /** Known once the data is on the server. */
  opening?: Opening;
  /** The share of an upload that has gone. */
  sent?: number;
  error?: string;
}

export const attempt = signal<Attempt | null>(null);
let controller = new AbortController();

export function dismiss(): void {
  controller.abort();
  attempt.value = null;
}

export function refuse(error: unknown): void {
  attempt.value = { name: "that", ...attempt.value, error: messageOf(error) };
}

async function run(first: Attempt, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  controller.abort();
  controller = new AbortController();
  const { signal } = controller;
  attempt.value = first;
  await work(signal).catch((error) => signal.aborted || refuse(error));
}

/** Starts a study, with a first request if one is given, and goes to it. */
export function open(body: Opening, name: string, request?: string): Promise<void> {
  return run({ name, opening: body }, async (signal) => {
    const { study } = await data(api.POST("/api/v1/studies", { body, signal }));
    if (request) {
      await api.POST("/api/v1/studies/{study}/ask", { ...about(study, signal), body: { request } });
    }
    attempt.value = null;
    go(study);
  });
}

export async function openFiles(files: File[]): Promise<void> {
  const [first] = files;
  if (!first) return;
  const name = files.length > 1 ? plural(files.length, "file") : first.name;
  await run({ name, sent: 0 }, async (signal) => {
    const { upload_limit: limit } = await serverFacts(signal);
    const large = files.find((file) => file.size > limit);
    if (large) {
      throw new Error(
        `${large.name} has ${formatBytes(large.size)}, and an upload may have ` +
          `${formatBytes(limit)}. Put it in the served folder, and open it from there.`,
      );
    }
    const total = files.reduce((sum, file) => sum + file.size, 0);
    const uploads = await upload(files, signal, (bytes) => {
      attempt.value = { name, sent: bytes / (total || 1) };
    });
    const others = uploads.filter((one) => !isTable(one.name));
    const headers = others.filter((one) => HEADER.test(one.name));
    // Tables are joined to the first one, or name a volume's labels.
    const [main, another] = headers.length ? headers : others.length ? others : uploads.slice(0, 1);
    if (main) await open({ source: another ? main.folder : main.source }, name);
  });
}

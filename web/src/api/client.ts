import { signal } from "@preact/signals";
import createClient from "openapi-fetch";
import type { paths } from "./schema";

const UNREACHABLE = "Ocula's server does not answer. Is `ocula serve` still running?";

/** Whether the server has refused the page's token, as it does after a restart. */
export const isLockedOut = signal(false);

/** What was asked for does not exist, so asking again is of no use. */
export class Missing extends Error {}

export function failure(status: number, body: string): Error {
  if (status === 401) isLockedOut.value = true;
  try {
    return new (status === 404 ? Missing : Error)(JSON.parse(body).error ?? body);
  } catch {
    return new Error(status ? `The server answered with the status ${status}.` : UNREACHABLE);
  }
}

/** `fetch`, which throws the server's own sentence for any failure. */
export async function get(address: Request | string, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(address, signal && { signal }).catch((error) => {
    throw error instanceof TypeError ? failure(0, "") : error;
  });
  if (!response.ok) throw failure(response.status, await response.text());
  return response;
}

export const api = createClient<paths>({
  baseUrl: new URL(".", location.href).href,
  fetch: (request) => get(request),
});

/** A reply's body. Its type has arrays for the schema's tuples, so some callers say more. */
export async function data<T>(call: Promise<{ data?: T }>): Promise<T> {
  return (await call).data as T;
}

export function serverFacts(signal: AbortSignal) {
  return data(api.GET("/api/v1/server", { signal }));
}

/** The options of a call about one study. */
export function about(study: string, signal?: AbortSignal) {
  return { params: { path: { study } }, signal };
}

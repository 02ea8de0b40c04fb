// A call is {method, path, headers, body}. The same object is sent, and shown as a curl command.

import { createStore } from "../ui/store.js";
import { authorization } from "./credential.js";

/** The latest 401, from any call. */
export const refusals = createStore();

/** The API's problem details, or the like for a failure that never reached it. */
export class Problem extends Error {
  constructor(details) {
    super(details.detail);
    Object.assign(this, details);
  }
}

export const unreachable = () => new Problem({ code: "unreachable", detail: "Sluice cannot be reached" });

/** Relative to the page, which a proxy may serve under a prefix. */
export function apiPath(segments, parameters) {
  return `api/${segments.map(encodeURIComponent).join("/")}${queryString(parameters)}`;
}

/** Leaves out the parameters that have no value. */
export function queryString(parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "" && value !== false);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

/** The body is JSON text, or an object to write as such. */
export function jsonCall(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  return { method, path, headers, body: typeof body === "string" ? body : JSON.stringify(body) };
}

/** Gives a successful response, and otherwise throws a Problem. */
export async function send({ method = "GET", path, headers, body }, signal) {
  const request = { method, headers: { ...headers, ...authorization() }, body, signal, cache: "no-store" };
  const response = await fetch(path, request).catch(() => Promise.reject(unreachable()));
  if (!response.ok) throw problemOf(response.status, await response.text());
  return response;
}

export const fetchJson = async (call, signal) => (await send(call, signal)).json();

export function problemOf(status, body) {
  const problem = new Problem({ status, detail: `The answer had HTTP status ${status}`, ...detailsIn(body) });
  if (problem.code === "unauthenticated") refusals.set(problem);
  return problem;
}

/** A proxy may answer in Sluice's place, with a page of its own. */
function detailsIn(body) {
  try {
    return JSON.parse(body);
  } catch {
    return {};
  }
}

import { createStore } from "../ui/store.js";
import { apiPath, fetchJson, refusals } from "./call.js";
import { forgetCredential, keepCredential } from "./credential.js";

/** Holds `me`, as Sluice describes the caller, or the `problem` that keeps it from doing so. */
export const session = createStore({});

refusals.subscribe((problem) => session.set({ problem }));

export function identify() {
  return fetchJson({ path: apiPath(["me"]) }).then(
    (me) => session.set({ me }),
    (problem) => session.set({ problem }),
  );
}

export function signIn(secret) {
  keepCredential(secret);
  return identify();
}

export function signOut() {
  forgetCredential();
  location.reload();
}

/** Whether to offer an action on a topic or a group. Sluice itself decides each call. */
export function may(permission, { name, internal = false }) {
  const globs = session.get().me?.[permission] ?? [];
  if (internal) return permission === "read" && (globs.includes("*") || globs.includes(name));
  return globs.some((glob) => patternOf(glob).test(name));
}

export const mayCreateTopics = () => session.get().me?.admin.length > 0;

function patternOf(glob) {
  const escaped = glob.replace(/[.+^$|\\(){}[\]]/g, "\\$&");
  return new RegExp(`^${escaped.replaceAll("?", ".").replaceAll("*", ".*")}$`, "s");
}

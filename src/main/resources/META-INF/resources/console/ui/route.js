// The address holds the view, after its #: a path such as /topics/orders, and a query.

import { queryString } from "../api/call.js";
import { createStore } from "./store.js";

export const route = createStore(currentRoute());

addEventListener("hashchange", () => route.set(currentRoute()));

export const link = (segments, query) => `#/${segments.map(encodeURIComponent).join("/")}${queryString(query)}`;

export function go(segments, query) {
  location.hash = link(segments, query);
}

/** Changes part of the query, and adds no step to the history. */
export function amendQuery(changes) {
  const { path, query } = route.get();
  history.replaceState(null, "", link(path, { ...query, ...changes }));
  route.set(currentRoute());
}

function currentRoute() {
  const [, path, query] = location.hash.match(/^#?([^?]*)(.*)$/);
  return { path: path.split("/").filter(Boolean).map(decode), query: Object.fromEntries(new URLSearchParams(query)) };
}

/** An address that was cut short may end inside an escape. */
function decode(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

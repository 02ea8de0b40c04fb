import { membersOf, partsOf } from "./json.js";

export const FORMATS = [
  ["", "Default"],
  ...["auto", "string", "json", "long", "binary", "java"].map((name) => [name, name]),
];

/** A page of the read call. */
export function pageOf(json) {
  const { records, ...figures } = membersOf(json);
  const parsed = Object.entries(figures).map(([name, text]) => [name, JSON.parse(text)]);
  return { ...Object.fromEntries(parsed), records: partsOf(records).map(recordOf) };
}

/** A record whose key, value and header values are each a {kind, text}, of the kind null, binary, text or json. */
export function recordOf(json) {
  const members = membersOf(json);
  return {
    id: `${members.partition}:${members.offset}`,
    partition: members.partition,
    offset: members.offset,
    timestamp: JSON.parse(members.timestamp),
    key: contentOf(members.key, members.keyEncoding),
    value: contentOf(members.value, members.valueEncoding),
    headers: partsOf(members.headers).map(headerOf),
    error: members.error && JSON.parse(members.error),
    reason: members.reason && JSON.parse(members.reason),
    origin: members.origin && JSON.parse(members.origin),
  };
}

function headerOf(json) {
  const { key, value, encoding } = membersOf(json);
  return { name: JSON.parse(key), value: contentOf(value, encoding) };
}

function contentOf(json, encoding) {
  if (json === "null") return { kind: "null" };
  if (json.startsWith('"')) return { kind: encoding ? "binary" : "text", text: JSON.parse(json) };
  return { kind: "json", text: json };
}

export const newestFirst = (a, b) => b.timestamp - a.timestamp || b.offset - a.offset;

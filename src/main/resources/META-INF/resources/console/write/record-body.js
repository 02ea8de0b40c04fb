import { Problem } from "../api/call.js";

/** The form's record as a write call's body. It is put together as text, so that JSON keeps its digits and layout. */
export function recordBody({ key, value, tombstone, keyFormat, valueFormat, partition, headers }) {
  const members = [
    key !== "" && `"key":${spell("key", key, keyFormat)}`,
    `"value":${tombstone ? "null" : spell("value", value, valueFormat)}`,
    partition !== "" && `"partition":${partition}`,
    headers.length > 0 && `"headers":${JSON.stringify(headers)}`,
  ];
  return `{"records":[{${members.filter(Boolean).join(",")}}]}`;
}

function spell(side, text, format) {
  const fault = jsonFault(text);
  if (format === "json" && fault) throw new Problem({ detail: `The ${side} is not JSON: ${fault}` });
  if (format === "json" && text.trim() === "null") {
    throw new Problem({ detail: `A ${side} of null would be stored as no ${side} at all. Use the string format` });
  }
  const structured = !fault && /^\s*[{[]/.test(text) && format !== "string";
  return format === "json" || structured ? text.trim() : JSON.stringify(text);
}

function jsonFault(text) {
  try {
    JSON.parse(text);
    return null;
  } catch (fault) {
    return fault.message;
  }
}

// A view is a topic, and the read call's own parameters, which the address holds under the same names.

import { apiPath } from "../api/call.js";

const NEWEST_OF_A_PARTITION = 50;
const NEWEST_IN_ALL = 500;

export function viewOf(topic, { from, partition, key, contains, keyFormat, valueFormat }) {
  const partitions = partition ? 1 : topic.partitions.length;
  const newest = Math.min(NEWEST_OF_A_PARTITION, Math.ceil(NEWEST_IN_ALL / partitions));
  const searching = Boolean(key || contains);
  from ||= searching ? "earliest" : `-${newest}`;
  const lastOfEach = /^-\d+$/.test(from) ? -from : 0;
  return {
    topic: topic.name,
    from,
    partition,
    key,
    contains,
    keyFormat,
    valueFormat,
    partitions,
    searching,
    lastOfEach,
  };
}

export function readCall({ topic, from, partition, key, contains, keyFormat, valueFormat }, more) {
  return {
    path: apiPath(["topics", topic, "records"], { from, partition, key, contains, keyFormat, valueFormat, ...more }),
  };
}

export const tailCall = (view) => ({ ...readCall(view, { from: "latest" }), headers: { Accept: "text/event-stream" } });

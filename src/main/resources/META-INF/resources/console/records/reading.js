import { send } from "../api/call.js";
import { useEffect, useRef, useState } from "../ui/preact.js";
import { pageOf } from "./record.js";
import { readCall } from "./view.js";

const RECORDS_A_STEP = 100;
const LARGEST_LIMIT = 10_000;
const CHARACTERS_A_STEP = 32_000_000;

/** Reads a view a step at a time. A step takes as many pages as it needs: one of a search may hold no record. */
export function useReading(view) {
  const [reading, setReading] = useState({ records: [], scanned: 0, missed: 0, busy: true });
  const step = useRef();

  async function readOn() {
    const { signal } = (step.current = new AbortController());
    let state = { ...reading, busy: true, problem: null };
    // One more than there can be, so that the read goes past any transaction markers to the end.
    let wanted = view.lastOfEach ? view.lastOfEach * view.partitions + 1 : RECORDS_A_STEP;
    let room = CHARACTERS_A_STEP;
    try {
      do {
        setReading(state);
        const call = readCall(view, { cursor: state.cursor, limit: Math.min(wanted, LARGEST_LIMIT) });
        const json = await (await send(call, signal)).text();
        const page = pageOf(json);
        state = advanced(state, page);
        wanted -= page.records.length;
        room -= json.length;
      } while (!state.end && wanted > 0 && room > 0);
    } catch (problem) {
      if (!signal.aborted) state = { ...state, problem };
    }
    setReading({ ...state, busy: false });
  }

  const stop = () => step.current.abort();
  useEffect(() => {
    readOn();
    return stop;
  }, []);

  return { ...reading, readOn, stop };
}

function advanced(state, { records, cursor, end, scanned, remaining, missed = 0 }) {
  return {
    ...state,
    records: state.records.concat(records),
    scanned: state.scanned + scanned,
    missed: state.missed + missed,
    cursor,
    end,
    remaining,
  };
}

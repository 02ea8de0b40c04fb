import { follow } from "../api/events.js";
import { number, plural } from "../ui/format.js";
import { Tag } from "../ui/parts.js";
import { html, useEffect, useLayoutEffect, useMemo, useState } from "../ui/preact.js";
import { Empty, ProblemNote } from "../ui/states.js";
import { Arrivals } from "./arrivals.js";
import { Missed } from "./missed.js";
import { RecordList } from "./record-list.js";
import { tailCall } from "./view.js";

const REDRAW_MILLIS = 250;

/** Follows a view. A pause holds the list still, while the count goes on. */
export function Tail({ view }) {
  const arrivals = useMemo(() => new Arrivals(), []);
  const [{ connected, ended, problem }, setConnection] = useState({});
  const [{ count, rate, missed }, setFigures] = useState(arrivals.figures());
  const [records, setRecords] = useState([]);
  const [paused, setPaused] = useState(false);

  useEffect(() => {
    const stop = new AbortController();
    follow(tailCall(view), stop.signal, {
      onEvent: (event) => arrivals.add(event),
      onConnection: (problem) => setConnection({ connected: !problem, problem }),
    }).catch((problem) => setConnection({ ended: true, problem }));
    return () => stop.abort();
  }, []);

  useLayoutEffect(() => {
    const timer = setInterval(() => {
      setFigures(arrivals.figures());
      if (!paused) setRecords(arrivals.newest());
    }, REDRAW_MILLIS);
    return () => clearInterval(timer);
  }, [paused]);

  const [tone, state] = stateOf({ connected, ended, paused });
  return html`
    <div class="status">
      <button disabled=${ended} onClick=${() => setPaused(!paused)}>${paused ? "Resume" : "Pause"}</button>
      <${Tag} tone=${tone}>${state}<//>
      <span class="muted">
        ${plural(count, "record")}, ${number(rate)} a second
        ${count > Arrivals.KEPT && `; the list holds ${Arrivals.KEPT}`}
      </span>
    </div>
    <${ProblemNote} problem=${problem} />
    <${Missed} count=${missed} />
    ${
      records.length > 0
        ? html`<${RecordList} records=${records} view=${view} onOpen=${() => setPaused(true)} />`
        : !ended && html`<${Empty} title="Waiting for records">New ones appear here, the newest first.<//>`
    }
  `;
}

function stateOf({ connected, ended, paused }) {
  if (ended) return ["bad", "ended"];
  if (!connected) return ["busy", "connecting"];
  return paused ? ["plain", "paused"] : ["good", "live"];
}

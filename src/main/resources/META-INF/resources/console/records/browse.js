import { number, plural } from "../ui/format.js";
import { html } from "../ui/preact.js";
import { Empty, Loading, ProblemNote } from "../ui/states.js";
import { Missed } from "./missed.js";
import { useReading } from "./reading.js";
import { RecordList } from "./record-list.js";
import { newestFirst } from "./record.js";

const MOST_FROM_THE_END = 5000;

export function Browse({ view, showFrom }) {
  const reading = useReading(view);
  const { records, busy, end, problem, readOn } = reading;
  const shown = view.lastOfEach ? records.toSorted(newestFirst) : records;

  function next() {
    if (!end) return html`<button onClick=${readOn}>${view.searching ? "Search on" : "Load more"}</button>`;
    const mayHaveOlder = view.lastOfEach > 0 && reading.scanned >= view.lastOfEach;
    if (mayHaveOlder && view.lastOfEach * 2 * view.partitions <= MOST_FROM_THE_END) {
      return html`<button onClick=${() => showFrom(view.from * 2)}>Go further back</button>`;
    }
    return !view.lastOfEach && records.length > 0 && html`<span class="muted">End of the topic</span>`;
  }

  return html`
    ${
      view.searching
        ? html`<${SearchProgress} ...${reading} />`
        : html`<${Extent} view=${view} count=${records.length} />`
    }
    <${ProblemNote} problem=${problem} retry=${readOn} />
    <${Missed} count=${reading.missed} />
    ${records.length > 0 && html`<${RecordList} records=${shown} view=${view} />`}
    ${records.length === 0 && end && html`<${Nothing} view=${view} />`}
    ${busy ? !view.searching && html`<${Loading} />` : !problem && html`<div class="more">${next()}</div>`}
  `;
}

function Extent({ view: { lastOfEach, partitions }, count }) {
  const limit = partitions > 1 && count >= lastOfEach ? `, up to ${number(lastOfEach)} of each partition` : "";
  const order = lastOfEach ? `newest first${limit}` : "in the order of each partition";
  return count > 0 && html`<p class="status muted">${plural(count, "record")}, ${order}</p>`;
}

const SearchProgress = ({ records, scanned, remaining, busy, stop }) => html`
  <div class="status">
    <progress aria-label="Share searched" max="1" value=${remaining === 0 ? 1 : scanned / (scanned + remaining) || 0} />
    <span class="muted" role="status">
      ${number(records.length)} found in ${plural(scanned, "record")}${remaining > 0 && `, ${number(remaining)} to go`}
    </span>
    ${busy && html`<button onClick=${stop}>Stop</button>`}
  </div>
`;

function Nothing({ view }) {
  if (view.searching)
    return html`<${Empty} title="No record matches">Letter case counts, and a key must match whole.<//>`;
  if (view.lastOfEach || view.from === "earliest") {
    return html`<${Empty} title="No records yet">Choose Live to see them as they arrive.<//>`;
  }
  return html`<${Empty} title="No records from there on" />`;
}

import { apiPath } from "../api/call.js";
import { CurlButton } from "../ui/curl-button.js";
import { duration, plural } from "../ui/format.js";
import { useGet } from "../ui/load.js";
import { Card, Figures, PageHead, State, TopicLink } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { Loaded } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { Feed, invitesText } from "./feed.js";
import { Lookup } from "./lookup.js";
import { TopWords } from "./top-words.js";

const REFRESH_MILLIS = 1000;

const NODE_COLUMNS = [
  { title: "Node", value: ({ name }) => name },
  { title: "Kind", value: ({ kind }) => kind },
  { title: "Topic or store", minor: true, value: ({ topic, store }) => topic ?? store ?? "" },
  { title: "Feeds", value: ({ next }) => next.join(", ") },
];

export function PipelinePage({ name, query }) {
  const path = apiPath(["pipelines", name]);
  const loaded = useGet(path, REFRESH_MILLIS);

  return html`
    <${PageHead} title=${name} about=${loaded.data && html`<${Summary} ...${loaded.data} />`}>
      <${CurlButton} path=${path} />
    <//>
    <${Loaded} from=${loaded}>${(pipeline) => html`<${Details} pipeline=${pipeline} query=${query} />`}<//>
  `;
}

const Summary = ({ state, source, target, window }) => html`
  <${State} state=${state} /> <${TopicLink} name=${source} /> → <${TopicLink} name=${target} />
  ${window && ` · windows of ${duration(window.size)}`}
`;

function Details({ pipeline, query }) {
  const { type, reason, restore, skips, processed, throughput, lag, skipped, deadLetterTopic, topology } = pipeline;
  const figures = { "Records processed": processed, "Records a second": throughput, Lag: lag, Skipped: skipped };

  return html`
    ${reason && html`<p class="note busy" role="status">${reason}</p>`}
    ${restore && html`<progress aria-label="Share restored" max=${restore.total} value=${restore.restored} />`}
    <section class="card"><${Figures} of=${figures} /></section>
    ${skips?.deadLetters > 0 && html`<${DeadLetters} count=${skips.deadLetters} topic=${deadLetterTopic} />`}
    ${type === "word-count" && html`<${Counts} pipeline=${pipeline} query=${query} />`}
    <${Card} title="Topology"><${Table} label="Topology" columns=${NODE_COLUMNS} rows=${topology} /><//>
  `;
}

const DeadLetters = ({ count, topic }) => html`
  <p class="note busy">
    <span>${plural(count, "record")} could not be processed, and went to <${TopicLink} name=${topic} />.</span>
  </p>
`;

const Counts = ({ pipeline, query }) => html`
  <div class="columns">
    <${TopWords} pipeline=${pipeline} query=${query} />
    <div class="stack">
      <${Lookup} pipeline=${pipeline} word=${query.word ?? ""} />
      ${invitesText(pipeline) && html`<${Card} title="Add text"><${Feed} topic=${pipeline.source} /><//>`}
    </div>
  </div>
`;

import { apiPath } from "../api/call.js";
import { CurlButton } from "../ui/curl-button.js";
import { duration } from "../ui/format.js";
import { useGet } from "../ui/load.js";
import { Card, Figures, PageHead, State, TopicLink } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { link } from "../ui/route.js";
import { Empty, Loaded } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { DeadLetters } from "./dead-letters.js";
import { Feed, invitesText } from "./feed.js";
import { Lookup } from "./lookup.js";
import { TopWords } from "./top-words.js";
import { sourcesOf, targetsOf } from "./topics.js";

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

  if (loaded.problem?.code === "pipeline-not-found") {
    return html`
      <${PageHead} title=${name} />
      <${Empty} title="There is no such pipeline"><a href=${link(["pipelines"])}>Go to the pipelines</a><//>
    `;
  }
  return html`
    <${PageHead} title=${name} about=${loaded.data && html`<${Summary} pipeline=${loaded.data} />`}>
      <${CurlButton} path=${path} />
    <//>
    <${Loaded} from=${loaded}>${(pipeline) => html`<${Details} pipeline=${pipeline} query=${query} />`}<//>
  `;
}

function Summary({ pipeline }) {
  const { state, window } = pipeline;
  const links = (topics) => topics.map((name, index) => html`${index > 0 && ", "}<${TopicLink} name=${name} />`);
  const targets = targetsOf(pipeline);

  return html`
    <${State} state=${state} /> ${links(sourcesOf(pipeline))}${targets.length > 0 && " → "}${links(targets)}
    ${window && ` · windows of ${duration(window.size)}`}
  `;
}

function Details({ pipeline, query }) {
  const { type, state, reason, restore, skips, processed, throughput, lag, skipped, topology } = pipeline;
  const figures =
    type === "custom"
      ? { Lag: lag }
      : { "Records processed": processed, "Records a second": throughput, Lag: lag, Skipped: skipped };

  return html`
    ${reason && html`<p class="note ${state === "FAILED" ? "bad" : "busy"}" role="status">${reason}</p>`}
    ${restore && html`<progress aria-label="Share restored" max=${restore.total} value=${restore.restored} />`}
    ${type && html`<section class="card"><${Figures} of=${figures} /></section>`}
    ${type === "word-count" && html`<${Counts} pipeline=${pipeline} query=${query} />`}
    ${skips?.deadLetters > 0 && html`<${DeadLetters} pipeline=${pipeline} />`}
    ${topology.length > 0 && html`<${Topology} nodes=${topology} />`}
  `;
}

const Topology = ({ nodes }) => html`
  <${Card} title="Topology"><${Table} label="Topology" columns=${NODE_COLUMNS} rows=${nodes} /><//>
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

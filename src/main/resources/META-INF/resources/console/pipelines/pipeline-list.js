import { apiPath } from "../api/call.js";
import { CurlButton } from "../ui/curl-button.js";
import { number, plural } from "../ui/format.js";
import { useGet } from "../ui/load.js";
import { PageHead, State, TopicLink } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { link } from "../ui/route.js";
import { Empty, Loaded } from "../ui/states.js";
import { sourcesOf, targetsOf } from "./topics.js";

const REFRESH_MILLIS = 2000;

export function PipelineList() {
  const path = apiPath(["pipelines"]);
  const list = useGet(path, REFRESH_MILLIS);

  return html`
    <${PageHead} title="Pipelines" about=${list.data && plural(list.data.pipelines.length, "pipeline")}>
      <${CurlButton} path=${path} />
    <//>
    <${Loaded} from=${list}>${picture}<//>
  `;
}

/** Draws each pipeline once. Trees start at topics that no pipeline fills; cycles and pipelines without a source follow. */
function picture({ pipelines }) {
  if (pipelines.length === 0) {
    return html`
      <${Empty} title="No pipelines">
        They are made with <code>PUT /api/pipelines/{name}</code>, or with <code>sluice.pipelines.*</code> settings.
      <//>
    `;
  }
  const undrawn = new Set(pipelines);

  function flow(topic) {
    const readers = [...undrawn].filter((pipeline) => sourcesOf(pipeline).includes(topic));
    readers.forEach((pipeline) => undrawn.delete(pipeline));
    const branch = (pipeline) => html`<li key=${pipeline.name}>${onwards(pipeline)}</li>`;
    return html`
      <div class="node topic"><small class="muted">topic</small><${TopicLink} name=${topic} /></div>
      ${readers.length > 0 && html`<ul aria-label="Pipelines that read ${topic}">${readers.map(branch)}</ul>`}
    `;
  }

  function onwards(pipeline) {
    const targets = targetsOf(pipeline);
    return html`
      <${PipelineNode} ...${pipeline} />
      ${targets.length === 1 && html`<span class="arrow" />${flow(targets[0])}`}
      ${targets.length > 1 && html`<ul aria-label="Targets">${targets.map((topic) => html`<li>${flow(topic)}</li>`)}</ul>`}
    `;
  }

  function tree(pipeline) {
    if (!undrawn.has(pipeline)) return null;
    const { name, source } = pipeline;
    return html`<div key=${name} class="card flow">${source ? flow(source) : onwards(pipeline)}</div>`;
  }

  const filled = new Set(pipelines.flatMap(targetsOf));
  const isOrigin = ({ source }) => source && !filled.has(source);
  return [...pipelines.filter(isOrigin), ...pipelines.filter((pipeline) => !isOrigin(pipeline))].map(tree);
}

const PipelineNode = ({ name, type = "wrong settings", sources, state, lag, throughput }) => html`
  <a class="node pipeline" href=${link(["pipelines", name])}>
    <span class="card-head"><small class="muted">${type}</small><${State} state=${state} /></span>
    <strong>${name}</strong>
    ${sources?.length > 1 && html`<span class="muted">Reads ${sources.join(", ")}</span>`}
    <span class="muted">Lag ${number(lag)}${throughput != null && ` · ${number(throughput)} records/s`}</span>
  </a>
`;

import { apiPath } from "../api/call.js";
import { CurlButton } from "../ui/curl-button.js";
import { number, plural } from "../ui/format.js";
import { useGet } from "../ui/load.js";
import { PageHead, State, TopicLink } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { link } from "../ui/route.js";
import { Empty, Loaded } from "../ui/states.js";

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

/** A tree for each topic that no pipeline fills. Sluice refuses pipelines that form a cycle. */
function picture({ pipelines }) {
  if (pipelines.length === 0) {
    return html`<${Empty} title="No pipelines">They are set up with <code>sluice.pipelines.*</code> settings.<//>`;
  }
  const readers = Map.groupBy(pipelines, ({ source }) => source);
  const origins = [...readers.keys()].filter((topic) => !pipelines.some(({ target }) => target === topic));
  return origins.map((topic) => html`<div class="card flow"><${Flow} topic=${topic} readers=${readers} /></div>`);
}

function Flow({ topic, readers }) {
  const branch = (pipeline) => html`
    <li>
      <${PipelineNode} ...${pipeline} />
      <span class="arrow" />
      <${Flow} topic=${pipeline.target} readers=${readers} />
    </li>
  `;
  return html`
    <div class="node topic"><small class="muted">topic</small><${TopicLink} name=${topic} /></div>
    ${readers.has(topic) && html`<ul aria-label="Pipelines that read ${topic}">${readers.get(topic).map(branch)}</ul>`}
  `;
}

const PipelineNode = ({ name, type, state, lag, throughput }) => html`
  <a class="node pipeline" href=${link(["pipelines", name])}>
    <span class="card-head"><small class="muted">${type}</small><${State} state=${state} /></span>
    <strong>${name}</strong>
    <span class="muted">Lag ${number(lag)} · ${number(throughput)} records/s</span>
  </a>
`;

import { apiPath } from "../api/call.js";
import { number } from "../ui/format.js";
import { useGet } from "../ui/load.js";
import { html } from "../ui/preact.js";
import { link } from "../ui/route.js";
import { Empty, Loaded } from "../ui/states.js";

const REFRESH_MILLIS = 1000;

export const countsPath = (pipeline, parameters) => apiPath(["pipelines", pipeline, "counts"], parameters);

/** A live chart of the counts at a path. Each word links to its lookup, keeping the `query`. */
export function WordBars({ pipeline, path, query, empty }) {
  const top = useGet(path, REFRESH_MILLIS);

  function bars({ counts }) {
    const bar = ({ word, count }) => html`
      <li>
        <a href=${link(["pipelines", pipeline], { ...query, word })}>${word}</a>
        <span class="bar" style=${{ width: `${(100 * count) / counts[0].count}%` }} />
        <span class="count">${number(count)}</span>
      </li>
    `;
    if (counts.length === 0) return html`<${Empty} title=${empty} />`;
    return html`<ol class="bars" aria-label="Top words">${counts.map(bar)}</ol>`;
  }

  // A pipeline that is starting or rebalancing needs no action, only a moment.
  if (top.problem?.code === "pipeline-unavailable")
    return html`<${Empty} title="Not ready yet">${top.problem.message}<//>`;
  return html`<${Loaded} from=${top}>${bars}<//>`;
}

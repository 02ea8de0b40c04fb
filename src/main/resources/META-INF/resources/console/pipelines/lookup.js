import { apiPath, fetchJson } from "../api/call.js";
import { CurlButton } from "../ui/curl-button.js";
import { duration, number } from "../ui/format.js";
import { useGet, useLoad } from "../ui/load.js";
import { Card } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { amendQuery } from "../ui/route.js";
import { Loaded } from "../ui/states.js";
import { TimeChart } from "../ui/time-chart.js";

const COUNT_REFRESH_MILLIS = 1000;
const TREND_REFRESH_MILLIS = 3000;
const TREND_WINDOWS = 12;

const countPath = (pipeline, word, span) => apiPath(["pipelines", pipeline.name, "counts", word], span);

export function Lookup({ pipeline, word: typed }) {
  // In an address, . and .. are steps between folders. Neither is a word.
  const word = typed.trim().replace(/^\.\.?$/, "");

  return html`
    <${Card} title="Look up a word" tools=${word && html`<${CurlButton} path=${countPath(pipeline, word)} />`}>
      <input
        type="search"
        placeholder=${pipeline.window ? "A word, to see its count and trend" : "A word"}
        aria-label="Word"
        value=${typed}
        onInput=${({ target }) => amendQuery({ word: target.value })}
      />
      ${word && html`<${Count} pipeline=${pipeline} word=${word} />`}
      ${word && pipeline.window && html`<${Trend} pipeline=${pipeline} word=${word} />`}
    <//>
  `;
}

const Count = ({ pipeline, word }) => html`
  <${Loaded} from=${useGet(countPath(pipeline, word), COUNT_REFRESH_MILLIS)}>
    ${({ word, count }) => html`<p class="lookup"><span>${word}</span><strong>${number(count)}</strong></p>`}
  <//>
`;

function Trend({ pipeline, word }) {
  const { size, retention } = pipeline.window;

  function load(signal) {
    const length = Math.min(TREND_WINDOWS, Math.ceil(retention / size));
    const first = (Math.floor(Date.now() / size) - length + 1) * size;
    const point = async (from) => {
      const { count } = await fetchJson({ path: countPath(pipeline, word, { from, to: from + size }) }, signal);
      return { time: from, value: count };
    };
    return Promise.all(Array.from({ length }, (_, index) => point(first + index * size)));
  }

  return html`
    <${Loaded} from=${useLoad(load, [word, size, retention], TREND_REFRESH_MILLIS)}>
      ${(points) => html`<${TimeChart} label="Count in ${duration(size)}" points=${points} barMillis=${size} />`}
    <//>
  `;
}

import { CurlButton } from "../ui/curl-button.js";
import { Select } from "../ui/form.js";
import { duration } from "../ui/format.js";
import { Card } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { amendQuery } from "../ui/route.js";
import { countsPath, WordBars } from "./word-bars.js";

const WORDS = 20;
const RECENT_WINDOWS = 12;

export function TopWords({ pipeline: { name, window }, query }) {
  const { prefix = "", from = "" } = query;
  const path = countsPath(name, { top: WORDS, prefix: prefix.trim(), from });
  const bind = (parameter) => ({
    value: query[parameter] ?? "",
    onInput: ({ target }) => amendQuery({ [parameter]: target.value }),
  });
  const empty = prefix || from ? "No such words" : "No words yet";
  const tools = html`
    ${window && html`<${Select} aria-label="Period" options=${periodsOf(window)} ...${bind("from")} />`}
    <input class="prefix" placeholder="Starting with" aria-label="Starting with" ...${bind("prefix")} />
    <${CurlButton} path=${path} />
  `;

  return html`
    <${Card} title="Top words" tools=${tools}>
      <${WordBars} pipeline=${name} path=${path} query=${query} empty=${empty} />
    <//>
  `;
}

/** The API widens a time to the whole window that holds it. */
const periodsOf = ({ size }) => [
  ["", "All time"],
  ["-0s", "This window"],
  [`-${size * (RECENT_WINDOWS - 1)}ms`, `Last ${duration(size * RECENT_WINDOWS)}`],
];

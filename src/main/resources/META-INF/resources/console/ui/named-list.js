import { Check } from "./form.js";
import { html } from "./preact.js";
import { amendQuery } from "./route.js";
import { Empty, Loaded } from "./states.js";
import { Table } from "./table.js";

/** The topics or the groups, with a filter and a switch for Sluice's own. Its children explain an empty list. */
export function NamedList({ noun, from, columns, query: { filter = "", internal }, children }) {
  function table(data) {
    const rows = data[noun].filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase()));
    if (data[noun].length === 0) return html`<${Empty} title="No ${noun} yet">${children}<//>`;
    if (rows.length === 0) return html`<${Empty} title="No ${noun} match “${filter}”" />`;
    return html`<${Table} label=${noun} columns=${columns} rows=${rows} />`;
  }

  return html`
    <div class="toolbar">
      <input
        type="search"
        class="filter"
        placeholder="Filter ${noun}"
        aria-label="Filter ${noun}"
        aria-keyshortcuts="/"
        value=${filter}
        onInput=${({ target }) => amendQuery({ filter: target.value })}
      />
      <${Check} label="Show internal" checked=${!!internal} onInput=${() => amendQuery({ internal: !internal })} />
    </div>
    <${Loaded} from=${from}>${table}<//>
  `;
}

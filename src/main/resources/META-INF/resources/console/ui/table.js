import { number } from "./format.js";
import { html, useState } from "./preact.js";

const ROWS_AT_A_TIME = 100;
const natural = new Intl.Collator(undefined, { numeric: true });

/**
 * A column has a `title`, the `value` of a row that it sorts by, and optionally the `cell` that shows it. A `figure` is
 * set right, and a `minor` column is dropped on a narrow screen.
 */
export function Table({ label, columns, rows }) {
  const [order, setOrder] = useState();
  const [limit, setLimit] = useState(ROWS_AT_A_TIME);
  const sorted = order ? rows.toSorted(comparing(columns[order.index], order.descending)) : rows;
  const line = (row) => html`<tr>${columns.map((column) => cell(column, row))}</tr>`;

  function heading(column, index) {
    const current = order?.index === index;
    const sort = () => setOrder({ index, descending: current ? !order.descending : column.figure });
    return html`
      <th class=${classOf(column)} aria-sort=${current ? (order.descending ? "descending" : "ascending") : null}>
        <button type="button" onClick=${sort}>${column.title}</button>
      </th>
    `;
  }

  return html`
    <div class="table">
      <table aria-label=${label}>
        <thead><tr>${columns.map(heading)}</tr></thead>
        <tbody>${sorted.slice(0, limit).map(line)}</tbody>
      </table>
    </div>
    ${rows.length > limit && html`<${More} shown=${limit} of=${rows.length} onClick=${() => setLimit(limit * 2)} />`}
  `;
}

const More = ({ shown, of, onClick }) => html`
  <div class="more">
    <span class="muted">${number(shown)} of ${number(of)}</span>
    <button type="button" onClick=${onClick}>Show more</button>
  </div>
`;

function cell(column, row) {
  const plain = column.figure ? number : (text) => text;
  return html`<td class=${classOf(column)}>${column.cell ? column.cell(row) : plain(column.value(row))}</td>`;
}

const classOf = ({ figure, minor }) => [figure && "figure", minor && "minor"].filter(Boolean).join(" ");

function comparing({ value, figure }, descending) {
  const compare = figure ? (a, b) => (a ?? -1) - (b ?? -1) : natural.compare;
  return (a, b) => compare(value(a), value(b)) * (descending ? -1 : 1);
}

import { CopyButton } from "../ui/copy-button.js";
import { localTime } from "../ui/format.js";
import { Tag } from "../ui/parts.js";
import { html, useMemo, useState } from "../ui/preact.js";
import { link } from "../ui/route.js";
import { Content, Preview } from "./content.js";

const NULL = html`<${Tag}>null<//>`;
const NO_KEY = html`<span class="muted">–</span>`;
const TOMBSTONE = html`<${Tag} tone="busy">tombstone<//>`;

/** `onOpen` hears when a record is unfolded. */
export const RecordList = ({ records, view, onOpen }) => html`
  <div class="records">
    <div class="record-line heading" aria-hidden="true">
      <span>Time</span><span>Partition:offset</span><span>Key</span><span>Value</span>
    </div>
    ${records.map((record) => html`<${Row} key=${record.id} record=${record} view=${view} onOpen=${onOpen} />`)}
  </div>
`;

function Row({ record, view, onOpen }) {
  const [open, setOpen] = useState(false);

  function onToggle({ target }) {
    setOpen(target.open);
    if (target.open) onOpen?.();
  }

  // Most rows stay as they are when a tail or a search adds others.
  return useMemo(
    () => html`
      <details class="record" onToggle=${onToggle}>
        <summary class="record-line">
          <span class="muted">${localTime(record.timestamp)}</span>
          <span class="muted">${record.id}</span>
          <span class="key"><${Preview} content=${record.key} absent=${NO_KEY} /></span>
          <span class="value">
            ${record.error && html`<${Tag} tone="bad">wrong format<//> `}
            <${Preview} content=${record.value} absent=${TOMBSTONE} />
          </span>
        </summary>
        ${open && html`<${Details} record=${record} view=${view} />`}
      </details>
    `,
    [record, open],
  );
}

function Details({
  record: { partition, offset, key, value, headers, error },
  view: { topic, keyFormat, valueFormat },
}) {
  const copyLabel = value.kind === "binary" ? "Copy base64" : "Copy value";
  const header = ({ name, value }) => html`
    <div class="header"><strong>${name}</strong><div><${Content} content=${value} absent=${NULL} /></div></div>
  `;

  return html`
    <div class="record-details stack">
      ${error && html`<p class="note bad">${error}</p>`}
      <dl>
        <dt>Key</dt><dd><${Content} content=${key} absent=${NULL} /></dd>
        <dt>Value</dt><dd class="value"><${Content} content=${value} absent=${TOMBSTONE} /></dd>
        ${headers.length > 0 && html`<dt>Headers</dt><dd>${headers.map(header)}</dd>`}
      </dl>
      <div class="actions">
        ${value.text && html`<${CopyButton} text=${value.text} label=${copyLabel} />`}
        <a href=${link(["topics", topic, "records"], { partition, from: offset, keyFormat, valueFormat })}>
          Partition ${partition} from offset ${offset}
        </a>
      </div>
    </div>
  `;
}

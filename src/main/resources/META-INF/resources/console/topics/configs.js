import { DialogButton } from "../ui/dialog.js";
import { Check, Field, Form, useFields } from "../ui/form.js";
import { bytes, duration } from "../ui/format.js";
import { Card, Tag } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { Empty } from "../ui/states.js";
import { Table } from "../ui/table.js";

/** A topic's configs, its own first. With `change` they can be edited. */
export function Configs({ topic, change }) {
  const [{ filter }, bind] = useFields({ filter: "" });
  const rows = Object.entries(topic.configs)
    .filter(([name]) => name.includes(filter.trim().toLowerCase()))
    .map(([name, value]) => ({ name, value: value ?? "", own: topic.overrides.includes(name) }))
    .sort((a, b) => b.own - a.own);

  const editButton = (config) => html`
    <${DialogButton} key=${config.name} label=${config.name} class="link">
      ${(close) => html`<${Edit} config=${config} change=${change} close=${close} />`}
    <//>
  `;
  const columns = [
    { title: "Name", value: (config) => config.name, cell: change && editButton },
    { title: "Value", value: (config) => config.value, cell: (config) => html`<${Value} ...${config} />` },
  ];
  const search = html`
    <input type="search" placeholder="Filter configs" aria-label="Filter configs" ...${bind("filter")} />
  `;

  return html`
    <${Card} title="Configs" tools=${search}>
      ${
        rows.length > 0
          ? html`<${Table} label="Configs" columns=${columns} rows=${rows} />`
          : html`<${Empty} title="No configs match “${filter}”" />`
      }
    <//>
  `;
}

const Value = ({ name, value, own }) => html`
  <div class="status">
    <span class="mono">${value}</span>
    <span class="muted">${inUnits(name, Number(value))}</span>
    ${own && html`<${Tag} tone="accent">set on this topic<//>`}
  </div>
`;

function inUnits(name, amount) {
  if (!Number.isSafeInteger(amount) || amount < 1000) return null;
  return name.endsWith(".ms") ? duration(amount) : name.endsWith(".bytes") && bytes(amount);
}

function Edit({ config, change, close }) {
  const [fields, bind] = useFields({ value: config.value, revert: false });
  const body = { configs: { [config.name]: fields.revert ? null : fields.value } };
  const action = () => change.apply(body).then(close);

  return html`
    <${Form} submit="Save" action=${action} call=${() => change.call(body)} onCancel=${close}>
      <${Field} label="Value" hint=${inUnits(config.name, Number(fields.value))}>
        <input class="mono" autocomplete="off" disabled=${fields.revert} ...${bind("value")} />
      <//>
      ${config.own && html`<${Check} label="Return to the broker's default" ...${bind("revert")} />`}
    <//>
  `;
}

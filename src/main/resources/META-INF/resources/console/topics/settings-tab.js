import { apiPath, jsonCall, send } from "../api/call.js";
import { may } from "../api/session.js";
import { CurlButton } from "../ui/curl-button.js";
import { DeleteButton } from "../ui/delete-button.js";
import { DialogButton } from "../ui/dialog.js";
import { Field, Form, useFields } from "../ui/form.js";
import { bytes } from "../ui/format.js";
import { Card, Tag } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { go } from "../ui/route.js";
import { Table } from "../ui/table.js";
import { Configs } from "./configs.js";

const COLUMNS = [
  { title: "Partition", value: (row) => row.partition },
  { title: "Leader", value: (row) => row.leader, cell: (row) => row.leader ?? html`<${Tag} tone="bad">none<//>` },
  { title: "Replicas", minor: true, value: (row) => row.replicas.join(", "), cell: replicas },
  { title: "First offset", figure: true, minor: true, value: (row) => row.firstOffset },
  { title: "End offset", figure: true, value: (row) => row.endOffset },
  { title: "Size", figure: true, value: (row) => row.size, cell: (row) => bytes(row.size) },
];

function replicas({ replicas, inSyncReplicas }) {
  const behind = replicas.filter((broker) => !inSyncReplicas.includes(broker));
  const warning = behind.length > 0 && html`<${Tag} tone="busy">${behind.join(", ")} out of sync<//>`;
  return html`${replicas.join(", ")} ${warning}`;
}

export function SettingsTab({ topic, onChange }) {
  const path = apiPath(["topics", topic.name]);
  const change = may("admin", topic) && {
    call: (body) => jsonCall("PATCH", path, body),
    apply: (body) => send(change.call(body)).then(onChange),
  };
  const administration = html`
    <${DialogButton} label="Add partitions">
      ${(close) => html`<${Growth} present=${topic.partitions.length} change=${change} close=${close} />`}
    <//>
    <${DeleteButton} noun="topic" name=${topic.name} path=${path} onDeleted=${() => go(["topics"])}>
      The topic and all its records will be deleted.
    <//>
  `;

  return html`
    <${Card} title="Partitions" tools=${html`<${CurlButton} path=${path} />${change && administration}`}>
      <${Table} label="Partitions" columns=${COLUMNS} rows=${topic.partitions} />
    <//>
    <${Configs} topic=${topic} change=${change} />
  `;
}

function Growth({ present, change, close }) {
  const [fields, bind] = useFields({ partitions: present + 1 });
  const body = { partitions: Number(fields.partitions) };
  const action = () => change.apply(body).then(close);

  return html`
    <${Form} submit="Add" action=${action} call=${() => change.call(body)} onCancel=${close}>
      <${Field} label="Partitions in all" hint="They cannot be taken away again, and keys will go to other partitions.">
        <input type="number" min=${present + 1} required ...${bind("partitions")} />
      <//>
    <//>
  `;
}

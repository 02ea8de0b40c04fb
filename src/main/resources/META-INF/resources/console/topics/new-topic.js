import { apiPath, fetchJson, jsonCall } from "../api/call.js";
import { DialogButton } from "../ui/dialog.js";
import { Field, Form, optionalNumber, useFields } from "../ui/form.js";
import { Pairs } from "../ui/pairs.js";
import { html } from "../ui/preact.js";
import { go } from "../ui/route.js";

export const NewTopicButton = () => html`
  <${DialogButton} label="New topic" class="primary">${(close) => html`<${NewTopic} onCancel=${close} />`}<//>
`;

function NewTopic({ onCancel }) {
  const [fields, bind, set] = useFields({ name: "", partitions: "", replicas: "", configs: [] });
  const call = () =>
    jsonCall("POST", apiPath(["topics"]), {
      name: fields.name.trim(),
      partitions: optionalNumber(fields.partitions),
      replicationFactor: optionalNumber(fields.replicas),
      configs: Object.fromEntries(fields.configs.map(({ key, value }) => [key.trim(), value])),
    });
  const create = () => fetchJson(call()).then((topic) => go(["topics", topic.name]));
  const count = (name) => html`<input type="number" min="1" placeholder="Broker's default" ...${bind(name)} />`;

  return html`
    <${Form} submit="Create" action=${create} call=${call} onCancel=${onCancel}>
      <${Field} label="Name"><input required autocomplete="off" ...${bind("name")} /><//>
      <div class="row">
        <${Field} label="Partitions">${count("partitions")}<//>
        <${Field} label="Replicas">${count("replicas")}<//>
      </div>
      <${Pairs} noun="config" pairs=${fields.configs} onChange=${(configs) => set({ configs })} />
    <//>
  `;
}

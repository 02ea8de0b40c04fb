import { apiPath, jsonCall, send } from "../api/call.js";
import { DialogButton } from "../ui/dialog.js";
import { Field, Form, Select, useFields } from "../ui/form.js";
import { PlaceFields, placeFields, placeText } from "../ui/place.js";
import { html } from "../ui/preact.js";

export const ResetButton = ({ disabled, ...reset }) => html`
  <${DialogButton} label="Reset offsets" disabled=${disabled}>
    ${(close) => html`<${Reset} ...${reset} close=${close} />`}
  <//>
`;

function Reset({ group, onReset, close }) {
  const [fields, bind, set] = useFields({ ...placeFields("earliest"), topic: "", partition: "" });
  const topics = [["", "All"], ...group.topics.map((topic) => [topic, topic])];
  const held = group.partitions.filter(({ topic }) => topic === fields.topic);
  const partitions = [["", "All"], ...held.map(({ partition }) => [partition, partition])];
  const chooseTopic = ({ target }) => set({ topic: target.value, partition: "" });
  const call = () =>
    jsonCall("PUT", apiPath(["groups", group.name, "offsets"]), {
      to: placeText(fields),
      topics: fields.topic ? [fields.topic] : undefined,
      partitions: fields.partition ? [Number(fields.partition)] : undefined,
    });
  const reset = () => send(call()).then(onReset).then(close);

  return html`
    <${Form} submit="Reset" danger action=${reset} call=${call} onCancel=${close}>
      <p>The group will go on from the new place, and so repeat or skip records.</p>
      <div class="row"><${PlaceFields} label="Move to" place=${fields.place} bind=${bind} /></div>
      <div class="row">
        <${Field} label="Topic"><${Select} options=${topics} value=${fields.topic} onInput=${chooseTopic} /><//>
        <${Field} label="Partition">
          <${Select} options=${partitions} disabled=${!fields.topic} ...${bind("partition")} />
        <//>
      </div>
    <//>
  `;
}

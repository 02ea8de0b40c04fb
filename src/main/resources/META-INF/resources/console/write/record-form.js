import { apiPath, fetchJson, jsonCall } from "../api/call.js";
import { may } from "../api/session.js";
import { FORMATS } from "../records/record.js";
import { Check, Field, Form, Select, useFields } from "../ui/form.js";
import { Pairs } from "../ui/pairs.js";
import { html, useState } from "../ui/preact.js";
import { link } from "../ui/route.js";
import { recordBody } from "./record-body.js";

const BLANK = { key: "", value: "", tombstone: false, keyFormat: "", valueFormat: "", partition: "", headers: [] };

export function RecordForm({ topic, onWritten }) {
  const [fields, bind, set] = useFields(BLANK);
  const [written, setWritten] = useState();
  const formats = { keyFormat: fields.keyFormat, valueFormat: fields.valueFormat };
  const partitions = [["", "By key"], ...topic.partitions.map(({ partition }) => [partition, partition])];
  const call = () => jsonCall("POST", apiPath(["topics", topic.name, "records"], formats), recordBody(fields));

  async function write() {
    setWritten(null);
    const { offsets } = await fetchJson(call());
    setWritten({ ...offsets[0], formats });
    onWritten();
  }

  return html`
    <${Form} submit="Write" action=${write} call=${call}>
      <${Field} label="Key"><input class="mono" placeholder="None" autocomplete="off" ...${bind("key")} /><//>
      <${Field} label="Value" hint=${fields.valueFormat === "binary" && "As base64"}>
        <textarea class="mono" rows="6" placeholder="Text or JSON" disabled=${fields.tombstone} ...${bind("value")} />
      <//>
      <${Check} label="Tombstone: no value at all" ...${bind("tombstone")} />
      <div class="row">
        <${Field} label="Partition"><${Select} options=${partitions} ...${bind("partition")} /><//>
        <${Field} label="Key format"><${Select} options=${FORMATS} ...${bind("keyFormat")} /><//>
        <${Field} label="Value format"><${Select} options=${FORMATS} ...${bind("valueFormat")} /><//>
      </div>
      <${Pairs} noun="header" pairs=${fields.headers} onChange=${(headers) => set({ headers })} />
      ${written && html`<${Written} topic=${topic} ...${written} />`}
    <//>
  `;
}

function Written({ topic, partition, offset, formats }) {
  const address = link(["topics", topic.name, "records"], { partition, from: offset, ...formats });
  return html`
    <p class="note good" role="status">
      Stored in partition ${partition} at offset ${offset}.${may("read", topic) && html`<a href=${address}>View it</a>`}
    </p>
  `;
}

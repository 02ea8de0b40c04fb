import { Check, Field, Form, Select, useFields } from "../ui/form.js";
import { html } from "../ui/preact.js";
import { DropZone } from "./drop-zone.js";
import { linesCall, startUpload } from "./uploads.js";

const TEXT = "text/plain";
const NDJSON = "application/x-ndjson";
const LINE_KINDS = [
  [TEXT, "A value"],
  [NDJSON, 'A record: {"key":…,"value":…}'],
];
const CHARSETS = ["UTF-8", "UTF-16", "windows-1252", "windows-1251", "Shift_JIS", "GB18030"].map((name) => [
  name,
  name,
]);

/** A file waits here for a second step, since a record cannot be taken back. */
export function FileForm({ topic }) {
  const [{ file, type, charset, atomic }, bind, set] = useFields({ type: TEXT, charset: "UTF-8", atomic: false });
  const choose = (file) => set({ file, type: /\.(ndjson|jsonl)$/i.test(file.name) ? NDJSON : TEXT });
  const call = () => linesCall(topic, file, { type, charset, atomic });

  function write() {
    startUpload(topic, call());
    set({ file: null });
  }

  return html`
    <${Form} submit="Write the file" disabled=${!file} action=${write} call=${file && call}>
      <${DropZone} file=${file} onFile=${choose}>Drop a text or NDJSON file<//>
      <div class="row">
        <${Field} label="Each line is"><${Select} options=${LINE_KINDS} ...${bind("type")} /><//>
        <${Field} label="Encoding"><${Select} options=${CHARSETS} ...${bind("charset")} /><//>
      </div>
      <${Check} label="All or nothing, in one transaction" ...${bind("atomic")} />
    <//>
  `;
}

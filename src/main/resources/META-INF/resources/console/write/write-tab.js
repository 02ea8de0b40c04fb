import { Card } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { FileForm } from "./file-form.js";
import { RecordForm } from "./record-form.js";

export const WriteTab = ({ topic, onChange }) => html`
  <div class="columns">
    <${Card} title="One record"><${RecordForm} topic=${topic} onWritten=${onChange} /><//>
    <${Card} title="A file"><${FileForm} topic=${topic.name} /><//>
  </div>
`;

import { send } from "../api/call.js";
import { may } from "../api/session.js";
import { Form, useFields } from "../ui/form.js";
import { html } from "../ui/preact.js";
import { DropZone } from "../write/drop-zone.js";
import { linesCall, startUpload } from "../write/uploads.js";

const STARTER_SOURCE = "streams-plaintext-input";

/** Only the starter word count takes a file as soon as it is dropped: its topic is there to be played with. */
export const invitesText = ({ type, source }) =>
  type === "word-count" && source === STARTER_SOURCE && may("write", { name: source });

export function Feed({ topic }) {
  const [{ text }, bind, set] = useFields({ text: "" });
  const call = () => linesCall(topic, text);

  return html`
    <${Form} submit="Count the words" action=${() => send(call()).then(() => set({ text: "" }))} call=${call}>
      <${DropZone} onFile=${(file) => startUpload(topic, linesCall(topic, file))}>Drop a book, as a text file<//>
      <textarea rows="3" required placeholder="Or paste any text" aria-label="Text to count" ...${bind("text")} />
    <//>
  `;
}

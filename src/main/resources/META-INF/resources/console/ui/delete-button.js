import { send } from "../api/call.js";
import { DialogButton } from "./dialog.js";
import { Field, Form, useFields } from "./form.js";
import { html } from "./preact.js";

/** Deletes a topic or a group, once its name was typed. Its children say what is lost. */
export const DeleteButton = ({ noun, disabled, ...deletion }) => html`
  <${DialogButton} label="Delete ${noun}" class="danger" disabled=${disabled}>
    ${(close) => html`<${Confirmation} ...${deletion} onCancel=${close} />`}
  <//>
`;

function Confirmation({ name, path, onDeleted, onCancel, children }) {
  const [{ typed }, bind] = useFields({ typed: "" });
  const call = () => ({ method: "DELETE", path });
  const action = () => send(call()).then(onDeleted);

  return html`
    <${Form} submit="Delete" danger disabled=${typed !== name} action=${action} call=${call} onCancel=${onCancel}>
      <p>${children} This cannot be undone.</p>
      <${Field} label=${html`Type <code>${name}</code> to confirm`}><input autocomplete="off" ...${bind("typed")} /><//>
    <//>
  `;
}

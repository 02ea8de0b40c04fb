import { html, useLayoutEffect, useRef, useState } from "./preact.js";

/** A button that opens a modal dialog. Its child is a function from `close` to the dialog's content. */
export function DialogButton({ label, title = label, children, ...button }) {
  const [open, setOpen] = useState(false);
  return html`
    <button type="button" ...${button} onClick=${() => setOpen(true)}>${label}</button>
    ${open && html`<${Dialog} title=${title} content=${children} onClose=${() => setOpen(false)} />`}
  `;
}

/** The browser keeps the focus inside, closes it on Escape, and then returns the focus to the button. */
function Dialog({ title, content, onClose }) {
  const dialog = useRef();
  useLayoutEffect(() => dialog.current.showModal(), []);
  return html`
    <dialog ref=${dialog} aria-label=${title} onClose=${onClose}>
      <h2>${title}</h2>
      ${content(() => dialog.current?.close())}
    </dialog>
  `;
}

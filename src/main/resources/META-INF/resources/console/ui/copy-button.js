import { html, useState } from "./preact.js";

const CONFIRMATION_MILLIS = 1500;

/** Browsers offer the clipboard only on HTTPS and localhost. Elsewhere there is no button. */
export function CopyButton({ text, label = "Copy", ...button }) {
  const [outcome, setOutcome] = useState();

  async function copy() {
    const written = navigator.clipboard.writeText(text);
    setOutcome(await written.then(() => "Copied").catch(() => "Not allowed"));
    setTimeout(() => setOutcome(null), CONFIRMATION_MILLIS);
  }

  return navigator.clipboard && html`<button type="button" ...${button} onClick=${copy}>${outcome ?? label}</button>`;
}

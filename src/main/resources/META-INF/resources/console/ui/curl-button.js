import { curlOf } from "../api/curl.js";
import { CopyButton } from "./copy-button.js";
import { DialogButton } from "./dialog.js";
import { html } from "./preact.js";
import { ProblemNote } from "./states.js";

/** Shows a call as curl: a GET of the `path`, or what the function `call` gives. */
export const CurlButton = ({ path, call = () => ({ path }) }) => html`
  <${DialogButton} label="curl" title="This call as curl" class="quiet mono" aria-label="Copy as curl">
    ${(close) => html`<div class="stack">${command(call, close)}</div>`}
  <//>
`;

function command(call, close) {
  const closeButton = html`<button type="button" onClick=${close}>Close</button>`;
  try {
    const text = curlOf(call());
    return html`
      <pre class="command">${text}</pre>
      <div class="actions"><${CopyButton} text=${text} class="primary" />${closeButton}</div>
    `;
  } catch (unfinishedForm) {
    return html`<${ProblemNote} problem=${unfinishedForm} /><div class="actions">${closeButton}</div>`;
  }
}

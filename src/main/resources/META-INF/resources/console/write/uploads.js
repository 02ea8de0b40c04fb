// Uploads belong to no page: they go on, and show how they ended, wherever the user goes meanwhile.

import { apiPath } from "../api/call.js";
import { upload } from "../api/upload.js";
import { plural } from "../ui/format.js";
import { TopicLink } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { ProblemNote } from "../ui/states.js";
import { createStore, useStore } from "../ui/store.js";

const uploads = createStore([]);

addEventListener("beforeunload", (event) => {
  if (uploads.get().some(isRunning)) event.preventDefault();
});

/** Writes a record for each line of a file or a text. */
export function linesCall(topic, body, { type = "text/plain", charset = "UTF-8", atomic } = {}) {
  const path = apiPath(["topics", topic, "records"], { atomic });
  return { method: "POST", path, headers: { "Content-Type": `${type}; charset=${charset}` }, body };
}

export function startUpload(topic, call) {
  const stop = new AbortController();
  const update = (changes) =>
    uploads.set(uploads.get().map((one) => (one.stop === stop ? { ...one, ...changes } : one)));
  uploads.set([...uploads.get().filter(({ receipt }) => !receipt), { topic, name: call.body.name, sent: 0, stop }]);
  upload(call, stop.signal, (sent) => update({ sent })).then(
    (receipt) => update({ receipt }),
    (problem) => update({ problem }),
  );
}

export function Uploads() {
  const all = useStore(uploads);
  return html`<aside class="uploads" aria-live="polite">${all.map((one) => html`<${Upload} upload=${one} />`)}</aside>`;
}

const isRunning = ({ receipt, problem }) => !receipt && !problem;

function Upload({ upload }) {
  const { topic, name, sent, receipt, problem, stop } = upload;
  const dismiss = () => uploads.set(uploads.get().filter((other) => other !== upload));

  return html`
    <div class="card stack">
      <div class="card-head">
        <span><strong>${name}</strong> to <${TopicLink} name=${topic} /></span>
        ${
          isRunning(upload)
            ? html`<button onClick=${() => stop.abort()}>Stop</button>`
            : html`<button onClick=${dismiss}>Close</button>`
        }
      </div>
      ${isRunning(upload) && html`<progress aria-label="Share sent" max="1" value=${sent} />`}
      ${receipt && html`<p class="note good">${plural(receipt.count, "record")} stored</p>`}
      <${ProblemNote} problem=${problem} />
    </div>
  `;
}

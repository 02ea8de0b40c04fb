import { bytes } from "../ui/format.js";
import { html, useState } from "../ui/preact.js";

/** Takes one file, dropped or chosen. It shows the `file` that waits, or else its children. */
export function DropZone({ file, onFile, children }) {
  const [{ over, refused }, setState] = useState({});

  function onDragOver(event) {
    event.preventDefault();
    setState({ over: true });
  }

  function onDrop(event) {
    event.preventDefault();
    const { files } = event.dataTransfer;
    setState({ refused: files.length !== 1 });
    if (files.length === 1) onFile(files[0]);
  }

  function onChange({ target }) {
    if (target.files.length > 0) onFile(target.files[0]);
    // Otherwise choosing the same file again would be no change.
    target.value = "";
  }

  return html`
    <label
      class=${over ? "drop over" : "drop"}
      onDragOver=${onDragOver}
      onDragLeave=${() => setState({})}
      onDrop=${onDrop}
    >
      <input type="file" onChange=${onChange} />
      <strong>${file?.name ?? children}</strong>
      <span class="muted">${refused ? "Drop one file at a time" : file ? bytes(file.size) : "or choose one"}</span>
    </label>
  `;
}

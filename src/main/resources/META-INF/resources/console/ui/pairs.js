import { html } from "./preact.js";

/** Edits a list of {key, value}, such as a record's headers. */
export function Pairs({ noun, pairs, onChange }) {
  const add = () => onChange([...pairs, { key: "", value: "" }]);
  const remove = (index) => onChange(pairs.toSpliced(index, 1));
  const input = (pair, index, part, label) => html`
    <input
      class="mono"
      placeholder=${label}
      aria-label="${label} of ${noun} ${index + 1}"
      required=${part === "key"}
      value=${pair[part]}
      onInput=${({ target }) => onChange(pairs.with(index, { ...pair, [part]: target.value }))}
    />
  `;
  const row = (pair, index) => html`
    <div class="pair">
      ${input(pair, index, "key", "Name")} ${input(pair, index, "value", "Value")}
      <button type="button" aria-label="Remove ${noun} ${index + 1}" onClick=${() => remove(index)}>×</button>
    </div>
  `;

  return html`
    ${pairs.map(row)}
    <div><button type="button" onClick=${add}>Add a ${noun}</button></div>
  `;
}

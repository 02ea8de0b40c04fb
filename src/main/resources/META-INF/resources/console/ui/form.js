import { CurlButton } from "./curl-button.js";
import { html, useState } from "./preact.js";
import { ProblemNote } from "./states.js";

/** Gives the fields' values, a function that gives an input the properties that bind it to one, and a setter. */
export function useFields(initial) {
  const [fields, setFields] = useState(initial);
  const set = (changes) => setFields((last) => ({ ...last, ...changes }));
  function bind(name) {
    const property = typeof initial[name] === "boolean" ? "checked" : "value";
    return { name, [property]: fields[name], onInput: ({ target }) => set({ [name]: target[property] }) };
  }
  return [fields, bind, set];
}

/** An empty number field gives undefined, which JSON leaves out. */
export const optionalNumber = (text) => (text === "" ? undefined : Number(text));

/** Runs its `action` once at a time, and shows why it failed. The `call`, a function, is offered as curl. */
export function Form({ submit, action, call, danger, disabled, onCancel, children }) {
  const [{ busy, problem }, setState] = useState({});

  async function onSubmit(event) {
    event.preventDefault();
    if (busy) return;
    setState({ busy: true });
    try {
      await action();
      setState({});
    } catch (problem) {
      setState({ problem });
    }
  }

  return html`
    <form class="stack" onSubmit=${onSubmit}>
      ${children}
      <${ProblemNote} problem=${problem} />
      <div class="actions">
        <button class=${danger ? "primary danger" : "primary"} disabled=${disabled} aria-busy=${busy}>${submit}</button>
        ${onCancel && html`<button type="button" onClick=${onCancel}>Cancel</button>`}
        ${call && html`<${CurlButton} call=${call} />`}
      </div>
    </form>
  `;
}

export const Field = ({ label, hint, children }) => html`
  <label class="field"><span>${label}</span>${children}${hint && html`<small class="muted">${hint}</small>`}</label>
`;

export const Check = ({ label, ...input }) => html`
  <label class="check"><input type="checkbox" ...${input} />${label}</label>
`;

/** The options are pairs of a value and its label. */
export const Select = ({ options, onInput, ...select }) => html`
  <select ...${select} onChange=${onInput}>
    ${options.map(([value, label]) => html`<option value=${value}>${label}</option>`)}
  </select>
`;

import { plural } from "./format.js";
import { html } from "./preact.js";

export const Loading = () => html`<p class="loading" role="status">Loading…</p>`;

export const Empty = ({ title, children }) => html`
  <div class="empty"><strong>${title}</strong>${children && html`<p>${children}</p>`}</div>
`;

export function ProblemNote({ problem, retry }) {
  if (!problem) return null;
  return html`
    <div class="note bad" role="alert">
      <span>
        ${problem.message}${" "}
        ${problem.written > 0 && html`<strong>(${plural(problem.written, "record")} stored)</strong>`}
      </span>
      ${retry && html`<button type="button" onClick=${retry}>Try again</button>`}
    </div>
  `;
}

/** Gives what was loaded to its child, a function. A later problem shows above the data from before. */
export const Loaded = ({ from: { data, problem, reload }, children }) => html`
  <${ProblemNote} problem=${problem} retry=${reload} />
  ${data ? children(data) : !problem && html`<${Loading} />`}
`;

import { number } from "./format.js";
import { html } from "./preact.js";
import { link } from "./route.js";

const TONES = new Map([
  ["running", "good"],
  ["stable", "good"],
  ["empty", "plain"],
  ["paused", "plain"],
  ["failed", "bad"],
  ["dead", "bad"],
]);

export const PageHead = ({ title, about, children }) => html`
  <div class="page-head">
    <div><h1>${title}</h1>${about && html`<p class="muted">${about}</p>`}</div>
    <div class="actions">${children}</div>
  </div>
`;

export const Card = ({ title, tools, children }) => html`
  <section class="card">
    <div class="card-head"><h2>${title}</h2><div class="actions">${tools}</div></div>
    ${children}
  </section>
`;

export const Tag = ({ tone = "plain", children }) => html`<span class="tag ${tone}">${children}</span>`;

/** Of a group or a pipeline. Any state without a tone of its own is a passing one. */
export function State({ state }) {
  const name = state.toLowerCase();
  return html`<${Tag} tone=${TONES.get(name) ?? "busy"}>${name.replaceAll("-", " ")}<//>`;
}

/** Takes an object from labels to numbers. */
export const Figures = ({ of }) => html`
  <dl class="figures">
    ${Object.entries(of).map(([label, value]) => html`<div><dt>${label}</dt><dd>${number(value)}</dd></div>`)}
  </dl>
`;

export const TopicLink = ({ name }) => html`<a href=${link(["topics", name])}>${name}</a>`;

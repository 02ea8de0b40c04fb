import { plural } from "../ui/format.js";
import { Tag } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { indented } from "./json.js";

const PREVIEW_LENGTH = 300;
const MOST_COLOURED_PIECES = 20_000;
const CONTROL_CHARACTER = /[\x00-\x08\x0b-\x1f]/g;
const CONTROL_PICTURES = 0x2400;

/** The start of a key or value, on one line. `absent` stands for null. */
export function Preview({ content: { kind, text }, absent }) {
  if (kind === "null") return absent;
  if (text === "") return html`<${Tag}>empty<//>`;
  const start = text.slice(0, PREVIEW_LENGTH);
  if (kind === "binary") return html`<${Tag} tone="accent">binary<//> <span class="muted">${hex(start)}</span>`;
  return /\S/.test(text) ? visible(start) : html`<${Tag}>white space<//>`;
}

/** A key or value in full. */
export function Content({ content, absent }) {
  const { kind, text } = content;
  if (kind === "null" || text === "") return html`<${Preview} content=${content} absent=${absent} />`;
  if (kind === "json") return html`<pre>${coloured(indented(text))}</pre>`;
  if (kind === "text") return html`<pre>${visible(text)}</pre>`;
  return html`
    <${Tag} tone="accent">binary, ${plural(atob(text).length, "byte")}<//>
    <pre>${hex(text)}</pre>
  `;
}

function coloured(pieces) {
  if (pieces.length > MOST_COLOURED_PIECES) return pieces.map(({ text }) => text).join("");
  return pieces.map(({ text, kind }) => (kind ? html`<span class="json-${kind}">${text}</span>` : text));
}

const hex = (base64) => Array.from(atob(base64), (byte) => byte.charCodeAt(0).toString(16).padStart(2, "0")).join(" ");

const visible = (text) =>
  text.replace(CONTROL_CHARACTER, (control) => String.fromCharCode(CONTROL_PICTURES + control.charCodeAt(0)));

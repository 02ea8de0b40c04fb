// A place in a log, as the API's `from` and `to` spell it: earliest, latest, an offset or an instant.

import { Field, Select } from "./form.js";
import { localTime } from "./format.js";
import { html } from "./preact.js";

/** The form fields for a place. Any other text, such as -50, is near the end. */
export function placeFields(text = "") {
  const fields = { place: text === "earliest" ? text : "latest", offset: "0", time: inputTime(Date.now() - 3_600_000) };
  if (/^\d+$/.test(text)) return { ...fields, place: "offset", offset: text };
  if (/^\d{4}-/.test(text) && Date.parse(text)) return { ...fields, place: "time", time: inputTime(Date.parse(text)) };
  return fields;
}

export function placeText({ place, offset, time }) {
  if (place === "offset") return offset;
  return place === "time" ? new Date(time).toJSON() : place;
}

export function PlaceFields({ label, place, bind, without }) {
  const options = [
    ["latest", "Newest"],
    ["earliest", "Oldest"],
    ["offset", "An offset"],
    ["time", "A time"],
  ].filter(([option]) => option !== without);
  const offset = html`<input type="number" min="0" required ...${bind("offset")} />`;
  const time = html`<input type="datetime-local" step="1" required ...${bind("time")} />`;
  return html`
    <${Field} label=${label}><${Select} options=${options} ...${bind("place")} /><//>
    ${place === "offset" && html`<${Field} label="Offset">${offset}<//>`}
    ${place === "time" && html`<${Field} label="Local time">${time}<//>`}
  `;
}

const inputTime = (millis) =>
  localTime(millis)
    .replace(" ", "T")
    .replace(/\.\d+$/, "");

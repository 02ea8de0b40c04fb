import { CurlButton } from "../ui/curl-button.js";
import { Field, Select, useFields } from "../ui/form.js";
import { PlaceFields, placeFields, placeText } from "../ui/place.js";
import { html, useLayoutEffect, useState } from "../ui/preact.js";
import { go, link } from "../ui/route.js";
import { Browse } from "./browse.js";
import { FORMATS } from "./record.js";
import { Tail } from "./tail.js";
import { readCall, tailCall, viewOf } from "./view.js";

export function RecordsTab({ topic, query }) {
  const [refreshes, setRefreshes] = useState(0);
  const path = ["topics", topic.name, "records"];
  const address = link(path, query);
  const view = viewOf(topic, query);
  const show = (next) => (link(path, next) === address ? setRefreshes(refreshes + 1) : go(path, next));
  const showFrom = (from) => show({ ...query, from });

  return html`
    <${Controls} topic=${topic} view=${view} live=${!!query.live} address=${address} show=${show} />
    <${query.live ? Tail : Browse} key=${address + refreshes} view=${view} showFrom=${showFrom} />
  `;
}

function fieldsOf({ from, partition = "", key = "", contains = "", keyFormat = "", valueFormat = "" }) {
  return { ...placeFields(from), partition, key, contains, keyFormat, valueFormat };
}

function queryOf({ place, offset, time, ...filters }, live) {
  return { from: live || place === "latest" ? null : placeText({ place, offset, time }), ...filters, live };
}

function Controls({ topic, view, live, address, show }) {
  const [fields, bind, set] = useFields(fieldsOf(view));
  const partitions = [["", "All"], ...topic.partitions.map(({ partition }) => [partition, partition])];
  // A search covers the whole topic, unless it is given a start.
  const noPlace = view.searching && !view.lastOfEach && "latest";
  // A field named contains would hide the form element's method of that name.
  const contains = { ...bind("contains"), name: "search" };
  useLayoutEffect(() => set(fieldsOf(view)), [address]);

  function onSubmit(event) {
    event.preventDefault();
    show(queryOf(fields, live));
  }

  /** A choice shows at once. Text, an offset and a time wait for Enter. */
  function onChange({ target: { tagName, name, value } }) {
    if (tagName === "SELECT" && !["offset", "time"].includes(value)) show(queryOf({ ...fields, [name]: value }, live));
  }

  return html`
    <form class="toolbar record-controls" onSubmit=${onSubmit} onChange=${onChange}>
      ${!live && html`<${PlaceFields} label="From" place=${fields.place} bind=${bind} without=${noPlace} />`}
      <${Field} label="Partition"><${Select} options=${partitions} ...${bind("partition")} /><//>
      <${Field} label="Value contains"><input type="search" aria-keyshortcuts="/" ...${contains} /><//>
      <${Field} label="Key is"><input type="search" ...${bind("key")} /><//>
      <${Field} label="Key format"><${Select} options=${FORMATS} ...${bind("keyFormat")} /><//>
      <${Field} label="Value format"><${Select} options=${FORMATS} ...${bind("valueFormat")} /><//>
      <div class="actions">
        <button class="primary">Show</button>
        <button type="button" aria-pressed=${live} onClick=${() => show(queryOf(fields, !live))}>Live</button>
        <${CurlButton} call=${() => (live ? tailCall(view) : readCall(view))} />
      </div>
    </form>
  `;
}

import { apiPath, send } from "../api/call.js";
import { Preview } from "../records/content.js";
import { pageOf } from "../records/record.js";
import { CurlButton } from "../ui/curl-button.js";
import { plural } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { Card, Tag, TopicLink } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { link } from "../ui/route.js";
import { Loaded } from "../ui/states.js";
import { Table } from "../ui/table.js";

const SHOWN = 10;

const COLUMNS = [
  { title: "From", value: ({ origin }) => origin?.offset ?? "", cell: ({ origin }) => origin && originLink(origin) },
  { title: "Reason", value: ({ reason }) => reason },
  {
    title: "Value",
    minor: true,
    value: ({ value }) => value.text ?? "",
    cell: ({ value }) => html`<${Preview} content=${value} absent=${html`<${Tag}>null<//>`} />`,
  },
];

const originLink = ({ topic, partition, offset }) => html`
  <a href=${link(["topics", topic, "records"], { partition, from: offset })}>${topic} ${partition}:${offset}</a>
`;

/** The first of a pipeline's dead letters. */
export function DeadLetters({ pipeline: { name, generation, skips, deadLetterTopic } }) {
  const path = apiPath(["pipelines", name, "dead-letters"], { from: "earliest", limit: SHOWN });

  // The topic is shared, so a page may hold only other pipelines' letters.
  async function load(signal) {
    const letters = [];
    for (let next = path; next;) {
      const { records, cursor, end } = pageOf(await (await send({ path: next }, signal)).text());
      letters.push(...records);
      const limit = SHOWN - letters.length;
      next = !end && limit > 0 && apiPath(["pipelines", name, "dead-letters"], { cursor, limit });
    }
    return letters;
  }

  const table = (rows) => rows.length > 0 && html`<${Table} label="Dead letters" columns=${COLUMNS} rows=${rows} />`;
  return html`
    <${Card} title="Dead letters" tools=${html`<${CurlButton} path=${path} />`}>
      <p class="muted">
        ${plural(skips.deadLetters, "record")} could not be processed, and went to${" "}
        <${TopicLink} name=${deadLetterTopic} />.${skips.deadLetters > SHOWN && ` The first ${SHOWN} show here.`}
      </p>
      <${Loaded} from=${useLoad(load, [generation, Math.min(skips.deadLetters, SHOWN)])}>${table}<//>
    <//>
  `;
}

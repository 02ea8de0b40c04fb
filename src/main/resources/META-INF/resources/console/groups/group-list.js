import { apiPath } from "../api/call.js";
import { CurlButton } from "../ui/curl-button.js";
import { plural } from "../ui/format.js";
import { useGet } from "../ui/load.js";
import { NamedList } from "../ui/named-list.js";
import { PageHead, State } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { link } from "../ui/route.js";

const REFRESH_MILLIS = 5000;

const COLUMNS = [
  { title: "Name", value: ({ name }) => name, cell: ({ name }) => html`<a href=${link(["groups", name])}>${name}</a>` },
  { title: "State", value: ({ state }) => state, cell: ({ state }) => html`<${State} state=${state} />` },
  { title: "Topics", minor: true, value: ({ topics }) => topics.join(", ") },
  { title: "Members", figure: true, minor: true, value: ({ members }) => members.length },
  { title: "Lag", figure: true, value: ({ lag }) => lag },
];

export function GroupList({ query }) {
  const path = apiPath(["groups"], { internal: query.internal });
  const list = useGet(path, REFRESH_MILLIS);

  return html`
    <${PageHead} title="Groups" about=${list.data && plural(list.data.groups.length, "consumer group")}>
      <${CurlButton} path=${path} />
    <//>
    <${NamedList} noun="groups" from=${list} columns=${COLUMNS} query=${query}>
      A group appears when a Kafka consumer joins it, or with its first <code>POST /api/groups/{name}/poll</code>.
    <//>
  `;
}

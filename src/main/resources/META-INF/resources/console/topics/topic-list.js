import { apiPath } from "../api/call.js";
import { mayCreateTopics } from "../api/session.js";
import { Welcome } from "../pipelines/welcome.js";
import { CurlButton } from "../ui/curl-button.js";
import { bytes, plural } from "../ui/format.js";
import { useGet } from "../ui/load.js";
import { NamedList } from "../ui/named-list.js";
import { PageHead, Tag, TopicLink } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { NewTopicButton } from "./new-topic.js";

const REFRESH_MILLIS = 5000;

const COLUMNS = [
  {
    title: "Name",
    value: (topic) => topic.name,
    cell: (topic) => html`<${TopicLink} name=${topic.name} /> ${topic.internal && html`<${Tag}>internal<//>`}`,
  },
  { title: "Partitions", figure: true, minor: true, value: (topic) => topic.partitions },
  { title: "Replicas", figure: true, minor: true, value: (topic) => topic.replicationFactor },
  { title: "Records", figure: true, value: (topic) => topic.records },
  { title: "Size", figure: true, value: (topic) => topic.size, cell: (topic) => bytes(topic.size) },
];

export function TopicList({ query }) {
  const path = apiPath(["topics"], { internal: query.internal, sizes: true });
  // The names come at once; the sizes need a call to every broker.
  const names = useGet(apiPath(["topics"], { internal: query.internal }));
  const sized = useGet(path, REFRESH_MILLIS);
  const data = sized.data ?? names.data;

  return html`
    <${Welcome} />
    <${PageHead} title="Topics" about=${data && plural(data.topics.length, "topic")}>
      <${CurlButton} path=${path} />
      ${mayCreateTopics() && html`<${NewTopicButton} />`}
    <//>
    <${NamedList} noun="topics" from=${{ ...sized, data }} columns=${COLUMNS} query=${query}>
      ${mayCreateTopics() ? "Create one, and write to it." : "There is none that you may use."}
    <//>
    <small class="muted">Records are counted by offset, so transaction markers and compacted records count too.</small>
  `;
}

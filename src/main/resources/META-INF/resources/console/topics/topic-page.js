import { apiPath } from "../api/call.js";
import { may } from "../api/session.js";
import { RecordsTab } from "../records/records-tab.js";
import { bytes, plural } from "../ui/format.js";
import { useGet } from "../ui/load.js";
import { PageHead } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { link } from "../ui/route.js";
import { Loaded } from "../ui/states.js";
import { WriteTab } from "../write/write-tab.js";
import { SettingsTab } from "./settings-tab.js";

const REFRESH_MILLIS = 5000;

const TABS = [
  { id: "records", label: "Records", needs: "read", View: RecordsTab },
  { id: "write", label: "Write", needs: "write", View: WriteTab },
  { id: "settings", label: "Settings", View: SettingsTab },
];

export function TopicPage({ name, tab, query }) {
  const details = useGet(apiPath(["topics", name]), REFRESH_MILLIS);

  function content(topic) {
    const offered = TABS.filter(({ needs }) => !needs || may(needs, topic));
    const current = offered.find(({ id }) => id === tab) ?? offered[0];
    const tabLink = ({ id, label }) =>
      html`<a href=${link(["topics", name, id])} aria-current=${id === current.id && "page"}>${label}</a>`;
    return html`
      <nav class="tabs" aria-label="Views of the topic">${offered.map(tabLink)}</nav>
      <${current.View} topic=${topic} query=${query} onChange=${details.reload} />
    `;
  }

  return html`
    <${PageHead} title=${name} about=${details.data && summary(details.data)} />
    <${Loaded} from=${details}>${content}<//>
  `;
}

function summary({ partitions }) {
  const sum = (figure) => partitions.reduce((total, partition) => total + figure(partition), 0);
  return [
    plural(partitions.length, "partition"),
    plural(
      sum(({ firstOffset, endOffset }) => endOffset - firstOffset),
      "record",
    ),
    bytes(sum(({ size }) => size)),
  ].join(" · ");
}

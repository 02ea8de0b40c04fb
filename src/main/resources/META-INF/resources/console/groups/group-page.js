import { apiPath } from "../api/call.js";
import { may } from "../api/session.js";
import { CurlButton } from "../ui/curl-button.js";
import { DeleteButton } from "../ui/delete-button.js";
import { plural } from "../ui/format.js";
import { useGet } from "../ui/load.js";
import { Card, Figures, PageHead, State, Tag, TopicLink } from "../ui/parts.js";
import { html, useEffect, useState } from "../ui/preact.js";
import { go } from "../ui/route.js";
import { Empty, Loaded } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { TimeChart } from "../ui/time-chart.js";
import { ResetButton } from "./reset.js";

const REFRESH_MILLIS = 2000;
const POINTS_KEPT = 900;

const MEMBER_COLUMNS = [
  { title: "Member", value: ({ id }) => id },
  { title: "Host", minor: true, value: ({ host }) => host },
  { title: "Holds", value: holdings, cell: (member) => holdings(member) || html`<${Tag}>idle<//>` },
];

const PARTITION_COLUMNS = [
  { title: "Topic", value: ({ topic }) => topic, cell: ({ topic }) => html`<${TopicLink} name=${topic} />` },
  { title: "Partition", figure: true, value: ({ partition }) => partition },
  { title: "Held by", minor: true, value: ({ member }) => member ?? "–" },
  { title: "Committed", figure: true, value: ({ committed }) => committed },
  { title: "End", figure: true, minor: true, value: ({ end }) => end },
  { title: "Lag", figure: true, value: ({ lag }) => lag },
];

function holdings({ partitions }) {
  const byTopic = [...Map.groupBy(partitions, ({ topic }) => topic)];
  return byTopic.map(([topic, held]) => `${topic}: ${held.map(({ partition }) => partition).join(", ")}`).join("; ");
}

export function GroupPage({ name }) {
  const path = apiPath(["groups", name]);
  const loaded = useGet(path, REFRESH_MILLIS);
  const group = loaded.data;
  const inUse = group?.members.length > 0;
  const toList = () => go(["groups"]);
  const about = group && html`<${State} state=${group.state} /> ${plural(group.members.length, "member")}`;
  const changes = html`
    ${inUse && html`<small class="muted">Stop its members to reset or delete it</small>`}
    <${ResetButton} group=${group} disabled=${!group || inUse} onReset=${loaded.reload} />
    <${DeleteButton} noun="group" name=${name} path=${path} disabled=${!group || inUse} onDeleted=${toList}>
      The group's committed offsets will be deleted.
    <//>
  `;

  return html`
    <${PageHead} title=${name} about=${about}><${CurlButton} path=${path} />${may("groups", { name }) && changes}<//>
    <${Loaded} from=${loaded}>${() => html`<${Progress} group=${group} />`}<//>
  `;
}

function Progress({ group }) {
  const [lags, setLags] = useState([]);
  useEffect(() => setLags([...lags.slice(-POINTS_KEPT), { time: Date.now(), value: group.lag }]), [group]);

  return html`
    <${Card} title="Lag since you opened this page">
      <${Figures} of=${{ "Records behind": group.lag }} />
      <${TimeChart} label="Lag" points=${lags} />
    <//>
    <${Card} title="Members">
      ${
        group.members.length > 0
          ? html`<${Table} label="Members" columns=${MEMBER_COLUMNS} rows=${group.members} />`
          : html`<${Empty} title="No members" />`
      }
    <//>
    <${Card} title="Partitions">
      <${Table} label="Partitions" columns=${PARTITION_COLUMNS} rows=${group.partitions} />
    <//>
  `;
}

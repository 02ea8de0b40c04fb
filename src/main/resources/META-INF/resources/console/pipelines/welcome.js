import { apiPath } from "../api/call.js";
import { useGet } from "../ui/load.js";
import { TopicLink } from "../ui/parts.js";
import { html } from "../ui/preact.js";
import { link } from "../ui/route.js";
import { Feed, invitesText } from "./feed.js";
import { countsPath, WordBars } from "./word-bars.js";

const WORDS = 10;

/** Shows if the starter word count had seen no text when the page opened. */
export function Welcome() {
  const { data } = useGet(apiPath(["pipelines"]));
  const starter = data?.pipelines.find((pipeline) => invitesText(pipeline) && pipeline.enabled && !pipeline.processed);
  if (!starter) return null;
  const { name, source } = starter;

  return html`
    <section class="card welcome columns">
      <div class="stack">
        <h2>Count the words of a book</h2>
        <p class="muted">
          Each line becomes a record in <${TopicLink} name=${source} />, and the${" "}
          <a href=${link(["pipelines", name])}>${name}</a> pipeline counts as they arrive.
        </p>
        <${Feed} topic=${source} />
      </div>
      <${WordBars} pipeline=${name} path=${countsPath(name, { top: WORDS })} empty="The top words will grow here" />
    </section>
  `;
}

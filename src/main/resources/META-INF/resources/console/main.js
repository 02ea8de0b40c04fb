import { identify, session } from "./api/session.js";
import { GroupList } from "./groups/group-list.js";
import { GroupPage } from "./groups/group-page.js";
import { PipelineList } from "./pipelines/pipeline-list.js";
import { PipelinePage } from "./pipelines/pipeline-page.js";
import { Header } from "./shell/header.js";
import { SignIn } from "./shell/sign-in.js";
import { TopicList } from "./topics/topic-list.js";
import { TopicPage } from "./topics/topic-page.js";
import { html, render, useEffect, useRef } from "./ui/preact.js";
import { route } from "./ui/route.js";
import { Empty, Loading, ProblemNote } from "./ui/states.js";
import { useStore } from "./ui/store.js";
import { Uploads } from "./write/uploads.js";

const SECTIONS = new Map([
  ["topics", { List: TopicList, Page: TopicPage }],
  ["groups", { List: GroupList, Page: GroupPage }],
  ["pipelines", { List: PipelineList, Page: PipelinePage }],
]);

function Console() {
  const { me, problem } = useStore(session);
  const { path, query } = useStore(route);
  const [section = "topics", name, tab] = path;
  const main = useRef();

  useEffect(() => {
    document.title = `${name ?? section} · Sluice`;
    return () => {
      // Following a link removes it, and with it the keyboard's place in the page.
      if (document.activeElement === document.body) main.current.focus();
      scrollTo(0, 0);
    };
  }, [section, name]);

  return html`
    <${Header} me=${me} section=${section} />
    <main ref=${main} tabindex="-1">
      ${me ? pageOf(section, name, tab, query) : html`<${Doorstep} problem=${problem} />`}
    </main>
    <${Uploads} />
  `;
}

function pageOf(section, name, tab, query) {
  if (!SECTIONS.has(section)) {
    return html`<${Empty} title="There is no such page"><a href="#/topics">Go to the topics</a><//>`;
  }
  const { List, Page } = SECTIONS.get(section);
  return name ? html`<${Page} key=${name} name=${name} tab=${tab} query=${query} />` : html`<${List} query=${query} />`;
}

/** What shows until Sluice has said who is calling. */
function Doorstep({ problem }) {
  if (!problem) return html`<${Loading} />`;
  if (problem.code === "unauthenticated") return html`<${SignIn} refusal=${problem} />`;
  return html`<${ProblemNote} problem=${problem} retry=${identify} />`;
}

identify();
render(html`<${Console} />`, document.getElementById("console"));

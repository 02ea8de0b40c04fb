import { signOut } from "../api/session.js";
import { html } from "../ui/preact.js";

const LINKS = { topics: "Topics", groups: "Groups", pipelines: "Pipelines" };

addEventListener("keydown", focusSearchOnSlash);

export function Header({ me, section }) {
  return html`
    <header class="top">
      <a class="brand" href="#/topics"><img src="console/icon.svg" alt="" />Sluice</a>
      ${me && html`<${Sections} current=${section} />`}
      ${me && me.mode !== "none" && html`<${Account} name=${me.name} />`}
    </header>
  `;
}

const Sections = ({ current }) => html`
  <nav class="tabs" aria-label="Sections">
    ${Object.entries(LINKS).map(
      ([section, label]) => html`<a href="#/${section}" aria-current=${section === current && "page"}>${label}</a>`,
    )}
  </nav>
`;

const Account = ({ name }) => html`
  <div class="account"><span class="muted">${name}</span><button onClick=${signOut}>Sign out</button></div>
`;

function focusSearchOnSlash(event) {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.focus();
  }
}

import { plural } from "../ui/format.js";
import { html } from "../ui/preact.js";

export const Missed = ({ count }) =>
  count > 0 && html`<p class="note busy">Retention removed ${plural(count, "record")} that had not been read yet.</p>`;

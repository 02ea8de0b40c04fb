import { hasCredential } from "../api/credential.js";
import { signIn } from "../api/session.js";
import { Field, Form, useFields } from "../ui/form.js";
import { html } from "../ui/preact.js";
import { ProblemNote } from "../ui/states.js";

export function SignIn({ refusal }) {
  const [fields, bind] = useFields({ secret: "" });
  const label = refusal.mode === "oidc" ? "Access token" : "Key";

  return html`
    <section class="card sign-in">
      <h1>Sign in</h1>
      <${Form} submit="Sign in" action=${() => signIn(fields.secret.trim())}>
        <${Field} label=${label} hint="Kept in this tab, until you close it or sign out.">
          <input type="password" autocomplete="current-password" required autofocus ...${bind("secret")} />
        <//>
        ${hasCredential() && html`<${ProblemNote} problem=${refusal} />`}
      <//>
    </section>
  `;
}

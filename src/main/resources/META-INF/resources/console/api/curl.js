import { hasCredential } from "./credential.js";

/** A call as a POSIX shell command. It names a variable in the credential's place, so that it is safe to share. */
export function curlOf({ method = "GET", path, headers = {}, body }) {
  const flags = [
    headers.Accept === "text/event-stream" && "-N",
    method !== "GET" && `-X ${method}`,
    quote(new URL(path, document.baseURI).href),
  ];
  const lines = [
    ["curl", ...flags].filter(Boolean).join(" "),
    hasCredential() && '-H "Authorization: Bearer $SLUICE_KEY"',
    ...Object.entries(headers).map(([name, value]) => `-H ${quote(`${name}: ${value}`)}`),
    body instanceof File && `--data-binary ${quote(`@${body.name}`)}`,
    typeof body === "string" && `--data-raw ${quote(body)}`,
  ];
  return lines.filter(Boolean).join(" \\\n  ");
}

const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

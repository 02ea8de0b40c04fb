import { Problem, problemOf, unreachable } from "./call.js";
import { authorization } from "./credential.js";

/** Sends a call and reports the share of its body that has left, which fetch cannot. Gives the answer's JSON. */
export function upload({ method, path, headers, body }, signal, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, path);
    Object.entries({ ...headers, ...authorization() }).forEach((header) => request.setRequestHeader(...header));
    request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 1);
    request.onload = () =>
      request.status === 200 ? resolve(request.responseText) : reject(problemOf(request.status, request.responseText));
    request.onerror = () => reject(interrupted(`${unreachable().message}, or the file cannot be read`));
    request.onabort = () => reject(interrupted("Stopped"));
    signal.onabort = () => request.abort();
    request.send(body);
  }).then(JSON.parse);
}

const interrupted = (cause) => new Problem({ detail: `${cause}. Lines that were sent before may be stored.` });

import { Problem, send, unreachable } from "./call.js";

const RECONNECT_MILLIS = 1000;

/**
 * Follows server-sent events until the signal aborts, and resumes without a gap after a break. It rejects on a problem
 * that waiting will not mend. The browser's EventSource cannot do this job, because it cannot send a credential.
 */
export async function follow(call, signal, { onEvent, onConnection }) {
  let lastId;
  while (!signal.aborted) {
    try {
      const headers = { ...call.headers, ...(lastId && { "Last-Event-ID": lastId }) };
      const response = await send({ ...call, headers }, signal);
      onConnection(null);
      await readEvents(response.body, (event) => {
        lastId = event.id ?? lastId;
        if (event.name === "problem") throw new Problem(JSON.parse(event.data));
        if (event.data) onEvent(event);
      });
    } catch (failure) {
      if (failure.status < 500 && failure.status !== 429) throw failure;
      onConnection(failure instanceof Problem ? failure : unreachable());
    }
    await new Promise((resume) => setTimeout(resume, RECONNECT_MILLIS));
  }
}

async function readEvents(body, onEvent) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (unfinished + chunk.value).split("\n\n");
    unfinished = blocks.pop();
    blocks.forEach((block) => onEvent(eventOf(block)));
  }
}

function eventOf(block) {
  const event = { data: "" };
  for (const line of block.split("\n")) {
    if (line.startsWith("data: ")) event.data += `${line.slice("data: ".length)}\n`;
    else if (line.startsWith("id: ")) event.id = line.slice("id: ".length);
    else if (line.startsWith("event: ")) event.name = line.slice("event: ".length);
  }
  return event;
}

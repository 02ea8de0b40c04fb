import { fetchJson } from "../api/call.js";
import { useEffect, useState } from "./preact.js";

/** The `data` of a GET, or its `problem`. See useLoad. */
export const useGet = (path, every) => useLoad((signal) => fetchJson({ path }, signal), [path], every);

/**
 * Loads when the inputs change, on `reload`, and again `every` so many milliseconds while the tab is visible. The last
 * data stays until there is newer, so that nothing flickers.
 */
export function useLoad(load, inputs, every) {
  const [result, setResult] = useState({});
  const [round, setRound] = useState(0);

  useEffect(() => {
    const stop = new AbortController();
    let timer;
    const schedule = () => (timer = setTimeout(() => (document.hidden ? schedule() : run()), every));
    async function run() {
      const outcome = await load(stop.signal).then(
        (data) => ({ data, problem: null }),
        (problem) => ({ problem }),
      );
      if (stop.signal.aborted) return;
      setResult((last) => ({ ...last, ...outcome }));
      if (every) schedule();
    }
    run();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [...inputs, every, round]);

  return { ...result, reload: () => setRound((last) => last + 1) };
}

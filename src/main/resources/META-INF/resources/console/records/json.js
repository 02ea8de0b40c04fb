// Works on JSON as text. JSON.parse would round long numbers, drop the zero of 1.10, and reorder or merge keys.
// The text must be valid JSON.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s"{}[\],:]+/g;

const opens = (token) => token === "{" || token === "[";
const closes = (token) => token === "}" || token === "]";

/** The text of each element of an array, or of each name and value of an object in turn. */
export function partsOf(json) {
  const parts = [];
  let depth = 0;
  let start;
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    if (depth === 1) start = index;
    if (opens(token)) depth++;
    else if (closes(token)) depth--;
    if (depth === 1 && start !== undefined && token !== "," && token !== ":") {
      parts.push(json.slice(start, index + token.length));
    }
  }
  return parts;
}

/** An object's members, each value still as text. */
export function membersOf(json) {
  const parts = partsOf(json);
  return Object.fromEntries(parts.flatMap((name, at) => (at % 2 ? [] : [[JSON.parse(name), parts[at + 1]]])));
}

/** The same tokens, indented: pieces of {text, kind}, where only names and values have a kind. */
export function indented(json) {
  const tokens = json.match(TOKEN);
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(depth)}`;
  return tokens.map((token, at) => {
    if (opens(token)) {
      depth++;
      return { text: closes(tokens[at + 1]) ? token : token + newLine() };
    }
    if (closes(token)) {
      depth--;
      return { text: opens(tokens[at - 1]) ? token : newLine() + token };
    }
    if (token === ",") return { text: token + newLine() };
    if (token === ":") return { text: ": " };
    if (tokens[at + 1] === ":") return { text: token, kind: "name" };
    return { text: token, kind: token.startsWith('"') ? "string" : "literal" };
  });
}

// A few lines of YAML can stand for endless data, and its parser needs a hundred times the memory of its text.
import { MAX_BODY_BYTES, MAX_JSON_DEPTH } from "@coppice/protocol";
import { type Document, isCollection, isMap, isNode, isScalar, Lexer, type Node, visit } from "yaml";

/** The largest request has 100,000 values, and each takes up to ten tokens with its key, punctuation and spaces. */
const MOST_TOKENS = 1_000_000;

export function isTooLong(text: string): boolean {
  if (text.length < MOST_TOKENS / 2) return false;
  let count = 0;
  for (const _ of new Lexer().lex(text)) if (++count > MOST_TOKENS) return true;
  return false;
}

/** Throws for what cannot become the body of a request. `at` gives the place of an offset. */
export function checkStructure(document: Document, at: (offset?: number) => string): void {
  const anchors = new Map<string, Node>();
  /** By collection, the length of text that the aliases in it stand for. */
  const added = new Map<unknown, number>();
  const refuse = (node: unknown, message: string): never => {
    throw new Error(`${at(isNode(node) ? node.range?.[0] : 0)}: ${message}`);
  };

  visit(document, {
    Alias(_, alias, parents) {
      const { source } = alias;
      const target =
        anchors.get(source) ??
        refuse(alias, `there is no anchor &${source} above. Text that begins with * needs quotes`);
      if (parents.includes(target)) refuse(alias, `*${source} stands inside what it names`);
      const [start = 0, end = 0] = target.range ?? [];
      const length = end - start + (added.get(target) ?? 0);
      for (const parent of parents) added.set(parent, (added.get(parent) ?? 0) + length);
      if ((added.get(document) ?? 0) > MAX_BODY_BYTES)
        refuse(alias, `its aliases stand for over ${MAX_BODY_BYTES / 2 ** 20} MiB. Split it`);
    },
    Value(_, node, parents) {
      if (node.anchor) anchors.set(node.anchor, node);
      if (parents.filter(isCollection).length > MAX_JSON_DEPTH) refuse(node, "it is nested too deep");
      const keys = new Set<unknown>();
      for (const { key } of isMap(node) ? node.items : []) {
        // A key that merges is a symbol, and may come twice.
        const name = isScalar(key) ? key.value : key;
        if (keys.has(name)) refuse(key, "Map keys must be unique");
        keys.add(name);
      }
    },
  });
}

import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { messageOf, systemCodeOf } from "@coppice/protocol";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { isAlias, isMap, isNode, isPair, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";

export type Path = readonly PropertyKey[];

/** A value from a file. `placeOf` gives `file:line` of a part of it, or of the nearest part that is there. */
export interface Source {
  value: unknown;
  placeOf(path: Path): string;
}

/** All other fields hold text, where 007 and 1.50 stay as they were written. */
const NOT_TEXT = /^(not|repeats|concurrency|timeout|temperature|plan|judge|external|max(Cost|Tokens|Turns|RunTokens))$/;
const MOST_ALIASES = 100_000;

export function readBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${systemCodeOf(error) === "ENOENT" ? "no such file" : messageOf(error)}.`);
  }
}

export function decoded(bytes: Buffer): string {
  return legacyHookDecode(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252").replace(/\r\n?/g, "\n");
}

/** Reads YAML, and so JSON too. `text` begins at `firstLine` of the file. */
export function parseSource(text: string, file: string, firstLine = 1): Source {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, stringKeys: true, merge: true });
  const at = (offset = 0): string => `${file}:${firstLine - 1 + Math.max(1, lineCounter.linePos(offset).line)}`;
  const [problem] = [...document.errors, ...document.warnings];
  if (problem?.code === "MULTIPLE_DOCS") throw new Error(`${at(problem.pos[0])}: a second document begins here`);
  if (problem) throw new Error(`${at(problem.pos[0])}: ${problem.message}`);
  visit(document, {
    Alias(_, { source, range }) {
      if (!text.includes(`&${source}`))
        throw new Error(`${at(range?.[0])}: there is no anchor &${source}. Text that begins with * needs quotes`);
    },
    Scalar(role, node, parents) {
      if (role === "key" || node.value === null || typeof node.value === "string") return;
      const [field = "", outer] = parents
        .filter(isPair)
        .map(({ key }) => String(key))
        .reverse();
      if (outer === "files" || !NOT_TEXT.test(field)) node.value = node.source;
    },
  });
  return {
    value: document.toJS({ maxAliasCount: MOST_ALIASES }),
    placeOf(path) {
      let node: unknown = document.contents;
      let offset = document.contents?.range[0];
      for (const step of path) {
        if (isAlias(node)) node = node.resolve(document);
        const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
        node = isSeq(node) ? node.items[Number(step)] : pair?.value;
        const start = pair?.key ?? node;
        if (isNode(start)) offset = start.range?.[0];
      }
      return at(offset);
    },
  };
}

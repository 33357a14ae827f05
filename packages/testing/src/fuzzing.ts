import fc from "fast-check";

/** `FUZZ=100` tries a hundred times as many cases, and `SEED` others. */
const FACTOR = Number(process.env.FUZZ ?? 1);
export const FUZZ_TIMEOUT_MS = 120_000 * FACTOR;
export const fuzzRuns = (usual: number): { numRuns: number } => ({ numRuns: usual * FACTOR });

/** The JavaScript engine's own error messages, which reach a user only through an unhandled case. */
export const ACCIDENT =
  /Cannot (read prop|convert|destructure|set prop|use 'in')|is not (a function|iterable|defined)|call stack|Invalid (time value|(string|array) length)|unexpectedly/;

/** JSON text that no value can be written as. It stands in as a string until the text is made. */
const VERBATIM: Record<string, string> = {
  "<deep list>": `${"[".repeat(20_000)}${"]".repeat(20_000)}`,
  "<deep object>": `${'{"a":'.repeat(20_000)}1${"}".repeat(20_000)}`,
  "<infinity>": "1e999",
  "<prototype>": '{"__proto__":{"type":"text","polluted":true},"toString":1,"valueOf":null}',
};
const ODD_TEXTS = ["", " ", "12", "__proto__", "constructor", "\ud83d", "\0", "a.b/../c", '{"a":', "x".repeat(300)];
const ODD_NUMBERS = [0, -1, 0.5, 2 ** 32, 1e308, -1e308];
const ODD_VALUES = [null, true, [], {}, [null], [[]], [{}], ...ODD_TEXTS, ...ODD_NUMBERS, ...Object.keys(VERBATIM)];

const Change = fc.record({
  kind: fc.constantFrom("drop", "retype", "retype", "garble", "garble", "borrow", "borrow", "repeat", "move", "rename"),
  at: fc.noBias(fc.nat()),
  pick: fc.noBias(fc.nat()),
});
type Change = typeof Change extends fc.Arbitrary<infer Value> ? Value : never;

interface Slot {
  holder: Record<string, unknown>;
  key: string;
}

function slotsOf(value: unknown): Slot[] {
  if (typeof value !== "object" || value === null) return [];
  const holder = value as Slot["holder"];
  return Object.keys(holder).flatMap((key) => [{ holder, key }, ...slotsOf(holder[key])]);
}

function kinOf(key: string): string {
  return /id$|^(parent|current_node|\d+)$/i.test(key) ? "id" : key;
}

function apply(records: unknown[], { kind, at, pick }: Change): void {
  const slots = slotsOf(records).filter(
    ({ holder }) => Array.isArray(holder) || (kind !== "repeat" && kind !== "move"),
  );
  const slot = slots[at % slots.length];
  if (!slot) return;
  const { holder, key } = slot;
  const value = holder[key];
  const oneOf = <Item>(items: readonly Item[]): Item | undefined => structuredClone(items[pick % items.length]);
  if (kind === "retype") holder[key] = oneOf(ODD_VALUES);
  else if (kind === "garble") holder[key] = oneOf<unknown>(typeof value === "number" ? ODD_NUMBERS : ODD_TEXTS);
  else if (kind === "borrow") {
    // Swapping in another record's id makes cycles of parents, duplicate ids, and results of the wrong call.
    const kin = slots.filter((other) => kinOf(other.key) === kinOf(key));
    holder[key] = oneOf(kin.map((other) => other.holder[other.key]));
  } else if (Array.isArray(holder)) {
    if (kind !== "repeat") holder.splice(Number(key), 1);
    if (kind !== "drop") holder.splice(pick % (holder.length + 1), 0, structuredClone(value));
  } else {
    delete holder[key];
    if (kind === "rename")
      Object.defineProperty(holder, "__proto__", { value, enumerable: true, writable: true, configurable: true });
  }
}

/** Valid records with a few changes each, as the JSON text of each. */
export function mutatedRecords(valid: readonly unknown[]): fc.Arbitrary<string[]> {
  return fc.array(Change, { minLength: 1, maxLength: 6 }).map((changes) => {
    const records: unknown[] = JSON.parse(JSON.stringify(valid));
    for (const change of changes) apply(records, change);
    return records.map((record) =>
      JSON.stringify(record).replace(/"(<[a-z ]+>)"/g, (all, name) => VERBATIM[name] ?? all),
    );
  });
}

const MARKS = [
  ..."\n\t \"'\\,;:#&*!|>[]{}?%\u2028",
  "- ",
  ": ",
  "---\n",
  "<<: ",
  "!!set ",
  "!!binary ",
  "*a",
  "~",
  "__proto__",
];

/** YAML, CSV or Markdown with a few words or marks dropped, moved or put in. */
export function mutatedText(valid: string): fc.Arbitrary<string> {
  return fc.array(Change, { minLength: 1, maxLength: 4 }).map((changes) => {
    const words = valid.split(/([^\w*&-])/).filter(Boolean);
    for (const { kind, at, pick } of changes) {
      const source = kind === "retype" ? Object.values(VERBATIM) : kind === "borrow" ? words : MARKS;
      const word = kind === "drop" ? "" : source[pick % source.length];
      words.splice(at % words.length, kind === "garble" ? 0 : 1, word ?? "");
    }
    return words.join("");
  });
}

/** Events as a stream. Each is named by its type, if that is its first field and still a word. */
export function framesOf(events: readonly string[]): string {
  const nameOf = (json: string): string => /^\{"type":"([\w.]+)"/.exec(json)?.[1] ?? "";
  return events.map((json) => `${nameOf(json) && `event: ${nameOf(json)}\n`}data: ${json}\n\n`).join("");
}

const Cut = fc.record({
  at: fc.noBias(fc.nat()),
  length: fc.constantFrom(0, 1, 40, 1e9),
  put: fc.uint8Array({ maxLength: 2 }),
});

/** Now and then with bytes cut out, cut off or put in. */
export function damaged(files: fc.Arbitrary<string | Uint8Array>): fc.Arbitrary<Buffer> {
  const cuts = fc.oneof(
    { arbitrary: fc.constant([]), weight: 3 },
    { arbitrary: fc.array(Cut, { maxLength: 2 }), weight: 1 },
  );
  return fc.tuple(files, cuts).map(([file, chosen]) => {
    let bytes = Buffer.from(file);
    for (const { at, length, put } of chosen) {
      const start = at % (bytes.length + 1);
      bytes = Buffer.concat([bytes.subarray(0, start), put, bytes.subarray(start + length)]);
    }
    // A failing case is printed as text, not as a list of numbers.
    return Object.defineProperty(bytes, fc.toStringMethod, { value: () => JSON.stringify(bytes.toString("latin1")) });
  });
}

import { sentencesOf, withoutCodeBlocks } from "./prose.ts";

/** A number that an answer states as a fact. */
export interface Figure {
  written: string;
  sentence: string;
  /** The ranges of values that would be written this way, one for each possible reading and unit. */
  ranges: [low: number, high: number][];
  value: number;
  /** A whole number with no sign of money, share or size, so it may have been counted. */
  isPlain: boolean;
}

const NUMBER = /\d{1,3}(?:[ '’]\d{3}){1,6}(?!\d)(?:[.,]\d{1,20})?|\d{1,30}(?:[.,]\d{1,30}){0,12}(?:e[+-]?\d{1,3}\b)?/g;

/** `1,234` is a thousand in London and about one in Berlin. Each reading comes with its number of decimals. */
function readingsOf(written: string): [value: number, decimals: number][] {
  const bare = written.replace(/[ '’]/g, "");
  const english = /^(?:\d+|\d{1,3}(?:,\d\d)*(?:,\d{3})+)(?:\.\d+)?(?:e.+)?$/.test(bare) && bare.replaceAll(",", "");
  const continental =
    /^(?:\d+,\d+|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?)$/.test(bare) && bare.replaceAll(".", "").replace(",", ".");
  return [english, continental].flatMap((text) => (text ? [[Number(text), text.split(".")[1]?.length ?? 0]] : []));
}

/** The numbers in a text, in order. With `everyReading`, also what each may be in another locale, or as cells of a row. */
export function numbersIn(text: string, everyReading = false): number[] {
  const numbers: number[] = [];
  for (const [written] of text.normalize("NFKC").matchAll(NUMBER)) {
    if (/^\d+$/.test(written)) {
      numbers.push(Number(written));
      continue;
    }
    const whole = readingsOf(written).map(([value]) => value);
    const cells = written.split(/[, ]/).map(Number).filter(Number.isFinite);
    numbers.push(...(everyReading ? [...whole, ...cells] : whole.length ? whole.slice(0, 1) : cells));
  }
  return numbers;
}

const NO_STATEMENT =
  /`[^`]*`|\]\([^)]*\)|\b\w+:\/\/\S+|【[^】]*】|\[\d+\]|\b\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b|\b\d{1,2}:\d\d(?::\d\d)?|^[#*\s]*\d+(?:\.\d+)*[.)、](?!\d)|^#+ \d[\d.]*/g;
const SUPPOSES =
  /\b(?:e\.g|examples?|for instance|such as|say|try|could|would|should|might|if|suggest\w*|recommend\w*|consider|typical\w*|usual\w*|default\w*|estimat\w+|assum\w+|guess)\b|例如|比如|建议|如果|假设|通常|默认|估计/i;
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,4}(?:ber|ary)|ch|il|e|y|ust|t)?\\b";
const IN_NAME = /(?:[A-Za-z_#@§/\\^第]|\w[-.]|(?:\d|\.\w+|localhost):)$/;
/** After these words, a number with no separators is a label and not a quantity, as in "line 42". */
const NAMING = new RegExp(
  `(?:\\b(?:lines?|rows?|columns?|pages?|ports?|versions?|steps?|sections?|issues?|PR|status|code|error|id|no\\.|python|node|java|returns?|${MONTH}\\.?) ~?(?:\\d+(?: ?[-–] ?|, | and | to ))*|(?:版本|端口) ?)$`,
  "i",
);
const AFTER_PROPER_NOUN = /\S [*_]*[A-Z][\w.+#]* $/;
const AFTER_CAPITALS = /\b(?!USD|EUR|GBP|CNY)[A-Z]{2,} $/;
const BEFORE_MONTH = new RegExp(`^\\.? ${MONTH}`, "i");
const NAME_GOES_ON =
  /^(?:\.?[xX]\b|[-_][A-Za-z]|\/\d|(?!(?:[kKMB]|bn|[KMGT]i?B|m?s|min|h|kg|km)\b)[A-Za-z]| ?[年月日号行°])/;
const HEDGE =
  /(?:[~≈<>]|\b(?:about|around|roughly|approx\w*\.?|nearly|almost|over|under|than|some|circa|etwa|rund|environ)|约|近|超过|大概)[\s*$€£¥]*$/i;
const MONEY = /[$€£¥₹] ?$|^ ?(?:[€元]|USD|EUR|GBP|dollars|euros)/;
const SCALES: [suffix: RegExp, factors: number[]][] = [
  [/^ ?(?:%|per ?cent|pp\b|个百分点)/i, [1, 0.01]],
  [/^ ?万亿|^ trillion/, [1e12, 1]],
  [/^(?:[kK]\b| thousand| ?千)/, [1e3, 1]],
  [/^ ?(?:M\b|m\b|million|Mio|百万)/i, [1e6, 1e3, 1]],
  [/^ ?(?:B\b|bn\b|billion|Mrd|Milliard)/i, [1e9, 1e3, 1]],
  [/^ ?万/, [1e4, 1]],
  [/^ ?亿/, [1e8, 1e4, 1]],
  [/^ ?[KMGT]i?B\b/i, [1, 1e3, 1e6, 1e9, 2 ** 10, 2 ** 20, 2 ** 30, 2 ** -10]],
  [
    /^ ?(?:m?s\b|sec|milli|min|h\b|hours?|days?|weeks?|秒|毫秒|分钟|小时|天)/,
    [1, 1e3, 1e-3, 60, 6e4, 1 / 60, 3600, 24, 1 / 24, 86_400, 7],
  ],
  [/^ ?(?:k[gm]\b|kilo|met[er]|grams?|tonnes?|cents?|公里|千克)/, [1, 1e3, 1e-3, 100, 0.01]],
];
/** Years, statuses of HTTP, and the like, which need no source. */
const COMMON =
  /^(?:1[89]\d\d|20\d\d|20[014]|30[124]|4(?:0[0-59]|2[29])|50[0234]|36[056]|10+|128|25[56]|512|1024|4096)$/;
const LEAST_PLAIN = 21;

function isName(written: string, before: string, after: string): boolean {
  if (IN_NAME.test(before) || NAME_GOES_ON.test(after) || /^0\d/.test(written)) return true;
  return /^[\d.]+$/.test(written) && (NAMING.test(before) || AFTER_CAPITALS.test(before) || BEFORE_MONTH.test(after));
}

function figureAt(sentence: string, written: string, at: number): Omit<Figure, "sentence"> | undefined {
  const before = sentence.slice(Math.max(0, at - 40), at);
  const after = sentence.slice(at + written.length, at + written.length + 20).replace(/^\*+/, "");
  const readings = readingsOf(written);
  const [value, decimals] = readings[0] ?? [];
  if (!value || isName(written, before, after)) return undefined;
  const isMoney = MONEY.test(before.slice(-2)) || MONEY.test(after);
  const factors = SCALES.find(([suffix]) => suffix.test(after))?.[1] ?? (isMoney ? [1, 100] : [1]);
  const isBare = factors.length === 1;
  if (isBare && /^\d{1,3}(?:\.\d+)?$/.test(written) && AFTER_PROPER_NOUN.test(before)) return undefined;
  if (
    !isMoney &&
    !decimals &&
    ((isBare && COMMON.test(written)) || value === 100 || (value < LEAST_PLAIN && !/^ ?%/.test(after)))
  )
    return undefined;
  const isHedged = HEDGE.test(before) || /^(?:\+| ?[多余]|.{0,2}左右)/.test(after);
  const ranges = readings.flatMap(([number, places]) => {
    // The zeros that end 8,700 may be rounding.
    const zeros = places ? 0 : (/0*$/.exec(String(number))?.[0].length ?? 0);
    const unit = Math.min(10 ** (zeros - places), Math.max(10 ** -places, number / (isHedged ? 4 : 20)));
    // Digits may have been dropped instead of rounded.
    const [down, up] = isHedged ? [unit, unit] : [unit / 2, zeros ? unit / 2 : unit * 0.999];
    return factors.map((factor): [number, number] => [
      (number - down * 1.000001) * factor,
      (number + up * 1.000001) * factor,
    ]);
  });
  return { written, ranges, value, isPlain: isBare && !decimals };
}

/** The figures that an answer states, leaving out code, dates, versions, names and hypothetical numbers. */
export function figuresIn(answer: string): Figure[] {
  return sentencesOf(withoutCodeBlocks(answer).replace(/\be\.g\./g, "e.g")).flatMap((sentence) => {
    // Skip questions, and sentences that were cut short and so may end in half a number.
    if (/[?？]$/.test(sentence) || sentence.length >= 400) return [];
    const text = sentence.normalize("NFKC").replace(NO_STATEMENT, "…");
    return [...text.matchAll(NUMBER)].flatMap(({ 0: written, index }) => {
      const figure = !SUPPOSES.test(text.slice(0, index)) && figureAt(text, written, index);
      return figure ? { ...figure, sentence } : [];
    });
  });
}

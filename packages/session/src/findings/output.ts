import type { Command } from "./commands.ts";

/** A line is matched only this far, so that no pattern's time grows faster than the text. */
const LONGEST_LINE = 300;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it is the terminal's escape
const COLOUR = /\u001b\[[\d;]{0,20}[A-Za-z]/g;

export function linesOf(text: string): string[] {
  return text
    .replace(COLOUR, "")
    .split(/[\r\n]+/)
    .map((line) => line.slice(0, LONGEST_LINE).trimEnd())
    .filter(Boolean);
}

/** A line of nothing but these is a runner's tally, and not a test's name or a sentence. */
const TALLY_WORDS =
  /\b(?:test|spec|suite|file|example|run|assertion|check|case|result|error|warning|failure|problem|skip|second)s?\b|\b(?:x?pass(?:ed|ing)?|x?fail(?:ed|ing)?|skipped|ignored|measured|filtered|deselected|pending|flaky|todo|total|ok|all|out|of|in|and|with|found|ran|finished|summary|checked|source|expected)\b|\d(?:m?s\b)?|[\s=,.:;|()[\]#ℹ✖!*/-]/gi;
const MAY_BE_TALLY = /pass|fail|error|^OK\b|^ok\s/i;
const COUNT_FIRST = /(?<![\d.])(\d{1,9}) (?:(?:tests?|specs?|checks?) )?(fail|error)/gi;
const COUNT_LAST = /\b(fail|error)[a-z]*[:= ] ?(\d{1,9})\b/gi;
const OF_TESTS = /pass|test|spec|example|^\W*\d+ fail(?:ed|ing)\b|^[#ℹ] fail|^FAILED/i;
const OF_CHECK = /^Found \d|\d problems? \(/;
const PASSED =
  /(?<!\d)[1-9]\d* (?:tests? )?pass|\bpass(?:ed)?:? [1-9]|\ball (?:tests |checks )?pass|\b0 failures|^OK\b/i;
const GO_PASSED = /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))/;

function countsFailures(line: string): boolean {
  const tally = line.replace(/\d+ expected fail\w*|expected failures=\d+/gi, "");
  const isLabelled = /(?:fail|error)[a-z]*[:=] ?\d|^[#ℹ] fail/i.test(tally);
  return [...tally.matchAll(isLabelled ? COUNT_LAST : COUNT_FIRST)].some((match) => Number(match[isLabelled ? 2 : 1]));
}

const TEST_FAILED = /^ ?(?:--- )?FAIL(?:ED)?(?::? |\t|$)| \.\.\. FAIL(?:ED)?$|^not ok \d+(?!.*# (?:TODO|SKIP))/;
const BUILD_FAILED =
  /^error(?:\[E\d+\]|: could not compile)|^(?:\S+ (?:- )?)?error TS\d+:|^\S+:\d+: (?:fatal )?error:|^(?:\[\w+\] )?BUILD FAIL|^(?:Build|Compilation) failed|^Failed to compile/;
const CRASHED =
  /^Traceback \(most recent call last\)|^npm (?:ERR!|error) |^panic: |^Exception in thread |^thread '[^']*' panicked|^g?make(?:\[\d+\])?: \*\*\* (?!.*ignored)|^(?:.*: line \d+: +\d+ )?Segmentation fault|^ERROR: (?:Could not|No matching|Failed)|^ ?ELIFECYCLE |^HTTP\/[\d.]+ 5\d\d\b/;
const EXIT_CODE = /^\[?(?:(?:process |command )?exit(?:ed with)?[ _](?:code|status)|exit)[:= ] ?[1-9]\d{0,2}\.?\]?$/i;
/** A program may say this and go on, so it counts only at the end of the output. */
const COMPLAINT =
  /^(?:(?:\w+\.)*\w*(?:Error|Exception)(?: \[\w+\])?|error|ERROR|fatal|FATAL|E): \D|^curl: \(\d+\)|^(?!(?:rm|ls|find|du|grep|rg|cat|kill|warning):)[\w./-]+: .*(?:: (?:command )?not found|command not found: \S+|No such file or directory|Permission denied)$|^wget: unable|^(?!No)[A-Z][a-z]+(?: [a-z]+)? (?:failed|FAILED)(?:: \D|[.!]?$)|^Failed to /;
const STACK_FRAME = /^\s+at \S.*:\d+/;
const LAST_LINES = 3;

export interface Verdict {
  /** The line that shows a failure. */
  failure?: string;
  /** What kind of command the output comes from, if that can be told. */
  of?: "test" | "check";
}

/** What a command's output says of how it went. With `hasFallback`, an error on the way is expected. */
export function verdictOf(lines: readonly string[], { hasFallback, hidesExitCode, echoed }: Command): Verdict {
  const tallies = lines.filter((line) => MAY_BE_TALLY.test(line) && !line.replace(TALLY_WORDS, ""));
  const red = tallies.filter(countsFailures);
  const failedTests = red.findLast((line) => OF_TESTS.test(line));
  if (failedTests) return { failure: failedTests, of: "test" };
  const failedBuild = lines.find((line) => BUILD_FAILED.test(line)) ?? red.find((line) => OF_CHECK.test(line));
  if (failedBuild) return { failure: failedBuild, of: "check" };
  // Tests that pass often print the errors that they provoke. A command's own `; echo ok` shows nothing.
  if (tallies.some((line) => PASSED.test(line) && !(hidesExitCode && echoed.includes(line)))) return { of: "test" };
  const failedTest = lines.find((line) => TEST_FAILED.test(line));
  if (failedTest) return { failure: failedTest, of: "test" };
  if (lines.some((line) => GO_PASSED.test(line))) return { of: "test" };

  // Usually only the last line counts, since a program that goes on after an error has recovered. If the exit code is
  // hidden, later lines may come from the next command, so look further back.
  const end = lines.slice(hasFallback || !hidesExitCode ? -1 : -LAST_LINES);
  const complaint = end.findLast((line) => COMPLAINT.test(line));
  if (complaint || hasFallback) return { failure: complaint };
  return {
    failure:
      lines.find((line, at) => STACK_FRAME.test(lines[at + 1] ?? "") && COMPLAINT.test(line)) ??
      lines.find((line) => CRASHED.test(line)) ??
      [...lines.slice(0, LAST_LINES), ...lines.slice(-LAST_LINES)].find((line) => EXIT_CODE.test(line)),
  };
}

const OPENS_WITH_ERROR =
  /^(?:<tool_use_error>|(?:\w*(?:error|exception)|failed|错误)[:：]|error (?:executing|calling|running|editing|writing|reading)|an error occurred|(?:failed|unable) to |could not |traceback \(most|E[A-Z]{4,}: |apply_patch verification failed)/i;
const JSON_ERROR = /^\{\s*(?:"error"\s*:\s*(?:"[^"]|\{\s*"|true)|"(?:ok|success)"\s*:\s*false)/;

/** For a tool that is no shell: its result is an error, though nothing marks it as one. */
export function errorOpening(text: string): string | undefined {
  const start = text.trimStart().slice(0, LONGEST_LINE);
  return OPENS_WITH_ERROR.test(start) || JSON_ERROR.test(start) ? start : undefined;
}

/** What a shell command is for, as far as its words tell. */
export interface Command {
  /** A `look` command only displays things, so errors in its output are not its own. A `check` builds or lints. */
  purpose: "test" | "check" | "look" | "other";
  /** The programs that do its work, without filters and the like. */
  programs: string[];
  /** Their arguments, without options. */
  operands: string[];
  /** Part of its output is a file's content. */
  showsFile: boolean;
  /** The command has an alternative to run if its first part fails. */
  hasFallback: boolean;
  hidesExitCode: boolean;
  /** The lines that the command line itself prints, as with `echo`. */
  echoed: string[];
}

const LONGEST_COMMAND = 4000;
const TOKEN = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|[<>]&|&>|\\.|[^\s|;&()"'\\])+|\|\||[|;&()\n]/gs;
const HERE_DOCUMENT = /<<-? ?['"]?(\w+)['"]?([^\n]*)\n[\s\S]*?(?:\n\s*\1\b|$)/g;
const PREFIX = /^(?:\w+=.*|sudo|time|timeout|env|xargs|npx|bunx|exec|do|then|else|if|while|[!{}]|-.*|\d+[smh]?)$/s;
const NEUTRAL = /^(?:cd|echo|printf|true|:|set|export|sleep|pwd|tee|exit|for|done|fi|source)$/;
const SHOWS_CONTENT =
  /^(?:z?cat|bat|nl|less|head|tail|[ezf]?grep|rg|ag|sed|awk|jq|cut|sort|uniq|diff|strings|journalctl|dmesg|Get-Content|\S+ (?:logs?|show|diff|blame|grep|view))$/;
const LOOKS =
  /^(?:ls|tree|find|fd|wc|tr|stat|file|du|which|type|command|test|\[\[?|cmp|ps|pgrep|lsof|git (?:status|branch))$/;
const OPENS_LOG = /(?:open|readFile\w*)\([^)]{0,200}\.log\b/;
const HAS_SUBCOMMANDS = /^(?:git|gh|docker|kubectl)$/;
const TEST_RUNNER = /^(?:pytest|vitest|jest|mocha|rspec|phpunit|ctest|tox|bats|unittest)$/;
const RUNS_TASKS =
  /^(?:npm|pnpm|yarn|bun|deno|node|tsx|python[\d.]*|uv|poetry|bundle|cargo|go|make|just|mvnw?|gradlew?|dotnet|swift|mix|rake|playwright|(?:ba|z)?sh)$/;
const TEST_WORD = /(?:^|[-_./:])(?:tests?|spec)(?:$|[-_.:])/;
const CHECK_WORD = /^(?:tsc|tsgo|eslint|biome|ruff|mypy|pyright|clippy|vet|lint|build|check|typecheck)(?:$|[:.])/;

export function nameOfFile(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

interface Part {
  program: string;
  words: string[];
  isPiped: boolean;
}

function partsOf(text: string): Part[] {
  const parts: Part[] = [];
  let [words, isPiped]: [string[], boolean] = [[], false];
  for (const token of [...(text.replace(HERE_DOCUMENT, "$2").match(TOKEN) ?? []), ";"]) {
    if (!/^(?:\|\||[|;&()\n])$/.test(token)) {
      if (words.length || !PREFIX.test(token)) words.push(token.replace(/["']/g, ""));
      continue;
    }
    const [first = "", ...rest] = words;
    const name = nameOfFile(first);
    const subcommand = HAS_SUBCOMMANDS.test(name) && rest.find((word) => /^[a-z]+$/.test(word));
    if (name && !name.startsWith("#"))
      parts.push({ program: subcommand ? `${name} ${subcommand}` : name, words: rest, isPiped });
    [words, isPiped] = [[], token === "|"];
  }
  return parts;
}

function writes({ program, words }: Part): boolean {
  const isRedirected = words.some((word) => /^>>?(?:$|[^&/]|\/(?!dev\/))/.test(word)) && !words.includes("/dev/null");
  return isRedirected || (program === "sed" && words.some((word) => word.startsWith("-i")));
}

function purposeOf({ program, words }: Part): Command["purpose"] {
  if (SHOWS_CONTENT.test(program) || NEUTRAL.test(program)) return "other";
  const isInstall = words.some((word) => /^(?:install|add|i|-[ce])$/.test(word));
  const tasks = RUNS_TASKS.test(program) && !isInstall ? words.slice(0, 4) : [];
  const names = [program, ...tasks.map(nameOfFile)];
  if (names.some((name) => TEST_RUNNER.test(name) || TEST_WORD.test(name))) return "test";
  return names.some((name) => CHECK_WORD.test(name)) ? "check" : "other";
}

export function readCommand(whole: string): Command {
  const text = whole.slice(0, LONGEST_COMMAND);
  const parts = partsOf(text);
  const looks = ({ program }: Part): boolean => SHOWS_CONTENT.test(program) || LOOKS.test(program);
  const working = parts.filter((part) => (looks(part) || NEUTRAL.test(part.program) ? writes(part) : true));
  const looking = parts.filter((part) => looks(part) && !part.isPiped && !writes(part));
  const feedsProgram = (part: Part): boolean => {
    const rest = parts.slice(parts.indexOf(part) + 1);
    return rest.find((next) => !next.isPiped || working.includes(next))?.isPiped === true;
  };
  const showsFile =
    looking.some((part) => SHOWS_CONTENT.test(part.program) && !feedsProgram(part)) ||
    working.some(({ words }) => words.some((word) => OPENS_LOG.test(word)));
  const purposes = working.map(purposeOf);
  const main = working.length ? working : looking;
  const isLook = !working.length && looking.length > 0;
  return {
    purpose: isLook ? "look" : ((["test", "check"] as const).find((each) => purposes.includes(each)) ?? "other"),
    programs: main.map(({ program }) => program),
    operands: main.flatMap(({ words }) => words.filter((word) => !/^(?:-|\d*[<>]|&>|\/dev\/|run$|\.$)/.test(word))),
    showsFile: showsFile && !working.some(writes),
    hasFallback: /\|\|(?!\s*(?:true|:|echo|exit)(?!\w))/.test(text),
    hidesExitCode: parts.length > 1 && /[|;\n]/.test(text),
    echoed: parts.filter(({ program }) => program === "echo").map(({ words }) => words.join(" ")),
  };
}

import { type Finding, quoted } from "@coppice/protocol";
import { linesOf } from "./output.ts";
import { findingAt } from "./setbacks.ts";
import type { Reading } from "./step.ts";
import type { Trace } from "./trace.ts";

const UNREACHED =
  /getaddrinfo (?:EAI_AGAIN|ENOTFOUND|failed)|(?:code|connect|errno):? '?(?:EAI_AGAIN|ENOTFOUND|ENETUNREACH)|network is unreachable|(?:could not|couldn't|unable to) resolve (?:host|proxy)|temporary failure (?:in name resolution|resolving)|name or service not known|nodename nor servname|dial tcp: lookup |failed to connect to (?!localhost|127\.|0\.0|::1)\S+ port/i;
/** What Coppice's sandbox adds to a result. */
const REFUSED = /\S+ was refused[.,] [^\]]*?add "[^"]+" to hosts/;
const TEST_TITLE = /^\s*(?:[✓✔√✗✕×✖●]|(?:not )?ok \d|PASS|it\(|test\()/;
/** With `-s`, curl says nothing. This exit code means that it could not resolve the host. */
const CURL_UNRESOLVED = /exit(?:ed with)? code 6\b/i;

export function networkFailureIn({ command, action, text }: Reading): string | undefined {
  if (!command || action === "look") return undefined;
  const lines = linesOf(text).filter((line) => !TEST_TITLE.test(line));
  const refusal = REFUSED.exec(lines.at(-1) ?? "")?.[0];
  const isSilentCurl = command.programs.includes("curl") && CURL_UNRESOLVED.test(lines.at(-1) ?? "");
  // If the tests got far enough to be counted, a refused host is not why they failed.
  return (
    lines.find((line) => UNREACHED.test(line)) ??
    (action === "test" ? undefined : refusal) ??
    (isSilentCurl ? lines.at(-1) : undefined)
  );
}

export function noNetwork({ setbacks, isOwn }: Trace): Finding[] {
  const advice = isOwn
    ? "A command has no network unless it asks: have it name the host in hosts, and allow that."
    : "Check the host's name, and whether the agent's sandbox lets it out.";
  return setbacks.flatMap((setback) => {
    const evidence = networkFailureIn(setback.step);
    if (!evidence) return [];
    return findingAt(
      setback,
      "no_network",
      `${setback.step.title} could not reach the network: ${quoted(evidence)}.`,
      advice,
    );
  });
}

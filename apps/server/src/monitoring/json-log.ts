import type { Server } from "node:http";
import { format, stripVTControlCharacters } from "node:util";
import { MASK, SHARE_TOKEN_PREFIX, USER_TOKEN_PREFIX } from "@coppice/protocol";
import type { Secrets } from "@coppice/tools";
import pino, { type Level } from "pino";
import type { Parts } from "../parts.ts";
import { onAnswered } from "./requests.ts";

/** Matched by pattern, since only the hashes of these tokens are stored and `Secrets` cannot know them. */
const TOKENS = new RegExp(`(${USER_TOKEN_PREFIX}|${SHARE_TOKEN_PREFIX})[\\w-]{16,}`, "g");
/** Coppice's own faults. The message of any other failure may quote a prompt, as a provider's refusal does. */
const OWN_FAULTS = ["internal", "storage_failed", "unavailable", "shutting_down", "given_up"];
/** A request can put any text where an id belongs. */
const ID = /^[\w.-]{1,128}$/;
const CONSOLE_LEVELS = { log: "info", info: "info", warn: "warn", error: "error" } as const;

type Fields = Record<string, string | number | undefined>;

function fieldsOf(failure: { code: string; message: string; stack?: string } | undefined): Fields {
  if (!failure) return {};
  const { code, message, stack } = failure;
  return OWN_FAULTS.includes(code) ? { code, problem: message, stack } : { code };
}

/** A line of JSON on stdout for each thing that happens. It takes over the console, so nothing goes past its masking. */
export class JsonLog {
  readonly #logger = pino({ timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } });

  constructor(private readonly secrets: Secrets) {
    for (const [method, level] of Object.entries(CONSOLE_LEVELS)) {
      const write = (...parts: unknown[]): void =>
        this.write(level, stripVTControlCharacters(format(...parts)).replace(/\s+/g, " "));
      Object.assign(console, { [method]: write });
    }
    process.on("uncaughtException", (error) => {
      this.write("fatal", "server crashed", { stack: error?.stack ?? String(error) });
      process.exit(1);
    });
  }

  write(level: Level, message: string, fields: Fields = {}): void {
    const mask = (text: string): string => this.secrets.redact(text).replace(TOKENS, MASK);
    const masked = Object.entries(fields).map(([name, value]) => [
      name,
      typeof value === "string" ? mask(value) : value && Math.round(value),
    ]);
    this.#logger[level](Object.fromEntries(masked), mask(message));
  }

  follow({ runSteps, backend }: Parts, server: Server): void {
    runSteps
      .on("started", (run, more) => this.write("info", "run started", { ...run, ...more }))
      .on("taken_over", (run, more) => this.write("info", "run taken over", { ...run, ...more }))
      .on("not_started", (run, more) => this.write("error", "run not started", { ...run, ...more }))
      .on("left", (run, { why }) => this.write(why === "stopping" ? "info" : "warn", "run left", { ...run, why }))
      .on("ended", (run, { error, ...more }) =>
        this.write(error ? "error" : "info", "run ended", { ...run, ...more, ...fieldsOf(error) }),
      );
    backend.database?.presence
      .on("away", () => this.write("error", "database away"))
      .on("back", () => this.write("info", "database back"));
    onAnswered(server, ({ failure, isStream: _, sessionId, runId, ...request }) => {
      if (request.status < 400 && !failure) return;
      const ids = { sessionId: sessionId?.match(ID)?.[0], runId: runId?.match(ID)?.[0] };
      const level = request.status >= 400 && request.status < 500 ? "warn" : "error";
      this.write(level, "request failed", { ...request, ...ids, ...fieldsOf(failure) });
    });
  }
}

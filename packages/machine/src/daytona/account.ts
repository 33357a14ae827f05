// Creates, starts and deletes sandboxes. Their names can be derived again, so a crash never loses or duplicates one.
import { setTimeout as sleep } from "node:timers/promises";
import { type DaytonaSettings, messageOf } from "@coppice/protocol";
import type * as Sdk from "@daytona/sdk";
import type { OptionalInstalls } from "../system/optional-installs.ts";

const DEFAULT_API_URL = "https://app.daytona.io/api";
/** A fallback for when Coppice cannot stop a sandbox. `SessionSandbox` postpones it while a link is up. */
const AUTO_STOP_MINUTES = 5;
/** A snapshot may have to be pulled, or an archived sandbox brought back. */
const LONGEST_CHANGE_SECONDS = 300;
const POLL_MS = 250;
const AT_REST = ["stopped", "paused", "archived", "archiving"];
const BROKEN = ["error", "build_failed"];

export interface AccountOptions extends Pick<DaytonaSettings, "apiUrl" | "snapshot"> {
  apiKey: string | undefined;
  installs: OptionalInstalls;
}

export interface SandboxIdentity {
  name: string;
  /** A sandbox without these labels is someone else's. */
  labels: Record<string, string>;
  /** Daytona deletes it as soon as it stops. */
  ephemeral?: boolean;
}

const statusOf = (error: unknown): unknown => (error as Partial<Sdk.DaytonaError> | undefined)?.statusCode;

const isOurs = (sandbox: Sdk.Sandbox, { labels }: SandboxIdentity): boolean =>
  Object.entries(labels).every(([key, value]) => sandbox.labels?.[key] === value);

/** Retries while Daytona refuses a change because another is under way, or while `attempt` returns undefined. */
async function untilDone<Result>(attempt: () => Promise<Result | undefined>): Promise<Result> {
  for (const deadline = Date.now() + LONGEST_CHANGE_SECONDS * 1000; Date.now() < deadline; await sleep(POLL_MS)) {
    const result = await attempt().catch((error: unknown) => {
      if (statusOf(error) !== 409) throw error;
    });
    if (result) return result;
  }
  throw new Error(`its sandbox was still starting or stopping after ${LONGEST_CHANGE_SECONDS / 60} minutes`);
}

export class Account {
  #loaded?: Sdk.Daytona;

  constructor(private readonly options: AccountOptions) {}

  /** `beforeMaking` can throw to prevent a new sandbox from being created. */
  start(identity: SandboxIdentity, beforeMaking?: () => Promise<void>): Promise<Sdk.Sandbox> {
    return untilDone(async () => {
      const sandbox = await this.#named(identity.name);
      if (!sandbox) {
        await beforeMaking?.();
        return this.#make(identity);
      }
      if (!isOurs(sandbox, identity)) throw new Error(`the sandbox ${identity.name} was not made by this Coppice`);
      const { state = "", desiredState = state } = sandbox;
      if (state === "started" && desiredState === state) return sandbox;
      if (AT_REST.includes(state)) return sandbox.start(LONGEST_CHANGE_SECONDS).then(() => sandbox);
      if (!BROKEN.includes(state)) return undefined;
      // A recoverable sandbox is not replaced, since it may hold files that no checkpoint has.
      if (sandbox.recoverable)
        throw new Error(`${identity.name} has failed (${sandbox.errorReason}). Recover or delete it in Daytona`);
      await sandbox.delete();
      return undefined;
    });
  }

  /** Resolves once Daytona has taken the request. `start` waits for the rest. */
  stop(sandbox: Sdk.Sandbox): Promise<void> {
    // The SDK would wait a minute to see it stopped, in vain if another server has started it again by then.
    sandbox.waitUntilStopped = async () => undefined;
    return sandbox.stop();
  }

  async delete(identity: SandboxIdentity): Promise<void> {
    await untilDone(async () => {
      const sandbox = await this.#named(identity.name);
      if (sandbox && isOurs(sandbox, identity) && sandbox.desiredState !== "destroyed") await sandbox.delete();
      return true;
    });
  }

  /** Why a call has failed, to follow "…cannot be reached: ". */
  causeOf(error: unknown): string {
    const said = messageOf(error).slice(0, 500);
    const status = statusOf(error);
    if (status === 401) return "Daytona does not accept DAYTONA_API_KEY";
    if (status) return `Daytona answered ${status}: ${said}`;
    // No full stop may follow the command that installs the SDK.
    if (said.includes("npm install")) return `${said} (on the server)`;
    const isSilent = error instanceof Error && error.name.startsWith("DaytonaConnection");
    return isSilent ? `${this.options.apiUrl ?? DEFAULT_API_URL} does not answer (${said})` : said;
  }

  get #client(): Sdk.Daytona {
    const { apiKey, apiUrl = DEFAULT_API_URL, installs } = this.options;
    if (!apiKey) throw new Error("DAYTONA_API_KEY is not set. Set it for the server, and restart that");
    this.#loaded ??= new (installs.load<typeof Sdk>("daytona").Daytona)({
      ...{ apiKey, apiUrl: apiUrl.replace(/\/+$/, ""), requestTimeoutMs: 30_000 },
      // Without this, the SDK keeps a connection open for events of every sandbox in the account.
      useDeprecatedPolling: true,
    });
    return this.#loaded;
  }

  /** Looks a sandbox up by name and not by labels, since Daytona's search by labels lags behind. */
  async #named(name: string): Promise<Sdk.Sandbox | undefined> {
    try {
      return await this.#client.get(name);
    } catch (error) {
      if (statusOf(error) === 404) return undefined;
      throw error;
    }
  }

  #make({ name, labels, ephemeral }: SandboxIdentity): Promise<Sdk.Sandbox> {
    const { snapshot } = this.options;
    return this.#client.create(
      { name, labels: { ...labels }, ephemeral, snapshot, public: false, autoStopInterval: AUTO_STOP_MINUTES },
      { timeout: LONGEST_CHANGE_SECONDS },
    );
  }
}

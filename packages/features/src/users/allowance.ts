import type { ModelCatalog, Providers } from "@coppice/models/providers";
import type { UnnumberedEvent, Usage, User, UserWithUse } from "@coppice/protocol";
import { CoppiceError, Use, usageOfEvent } from "@coppice/protocol";
import type { Allowance, Inbox, Job, RunQueue, Runs, Sessions } from "@coppice/runs";
import type { Store } from "@coppice/store";
import { Ledger } from "./ledger.ts";
import { Running } from "./running.ts";
import type { Users } from "./users.ts";

interface AllowanceParts {
  store: Store;
  queue: RunQueue;
  sessions: Sessions;
  runs: Pick<Runs, "cancel">;
  models: Pick<ModelCatalog, "describe">;
  providers: Pick<Providers, "resolve">;
}

/** Counts what users spend with the server's keys, and holds them to their limits. */
export class UserAllowance implements Allowance {
  readonly #ledger: Ledger;
  readonly #running: Running;

  constructor(
    private readonly parts: AllowanceParts,
    private readonly users: Users,
  ) {
    this.#ledger = new Ledger(parts.store.documents);
    this.#running = new Running(parts.queue, parts.sessions);
  }

  async withUse(user: User): Promise<UserWithUse> {
    const [month, total] = [await this.#ledger.month(user.id), await this.#ledger.total(user.id)];
    const use = { month: Use.parse(month), total: Use.parse(total) };
    return { ...user, use, running: (await this.#running.counted(user.id)).length };
  }

  /** Resolves once they are over. */
  async stopRunsOf(user: string): Promise<void> {
    await Promise.allSettled((await this.#running.all(user)).map(({ runId }) => this.parts.runs.cancel(runId)));
  }

  async admit(user: string, { runs, kind }: Job): Promise<(isQueued: boolean) => Promise<void>> {
    await this.refuseIfSpent(user);
    const { runsAtOnce } = await this.users.limitsOf(user);
    const release = runsAtOnce === undefined ? undefined : await this.#running.holdRoom(user, runs.length, runsAtOnce);
    const onlyGrades = kind.type === "trial" && kind.trial.gradesOnly;
    return async (isQueued) => {
      release?.();
      if (isQueued && !onlyGrades) await this.#ledger.add(user, { runs: runs.length });
    };
  }

  async refuseIfSpent(user: string, model?: string): Promise<void> {
    const [member, { monthlyCost }] = await Promise.all([this.users.findMember(user), this.users.limitsOf(user)]);
    if (!member) throw new CoppiceError("forbidden", "The session's owner has been removed from this server.");
    if (monthlyCost === undefined) return;
    const { cost, unpriced } = await this.#ledger.month(user);
    if (cost >= monthlyCost) {
      const message = `You have reached your limit of $${monthlyCost} for this month. The administrator can raise it.`;
      throw new CoppiceError("cost_limit", message);
    }
    if (model && unpriced.includes(model) && !(await this.#hasPrice(model))) {
      const message = `What ${model} costs is unknown, so your limit cannot be kept. Choose another model, or ask the administrator to set its price.`;
      throw new CoppiceError("cost_limit", message);
    }
  }

  spend(user: string, model: string, { input, output, cost }: Usage): Promise<void> {
    const tokens = input + output;
    return this.#ledger.add(user, { cost, tokens, unpriced: tokens && cost === undefined ? [model] : [] });
  }

  /** The limit is checked before each model call, so a run may pass it by one call's worth. */
  async *meter(
    user: string,
    runsModel: string,
    events: AsyncIterable<UnnumberedEvent>,
    inbox: Inbox,
  ): AsyncGenerator<UnnumberedEvent, void, undefined> {
    let refusal: CoppiceError | undefined;
    let model = runsModel;
    for await (const event of events) {
      if (event.type === "model_request") model = event.model ?? runsModel;
      // A sub-agent's run has a meter of its own.
      const usage = event.type === "subagent_usage" ? undefined : usageOfEvent(event);
      if (usage) await this.spend(user, model, usage);
      if (event.type === "model_request" && !inbox.signal.aborted) {
        refusal = await this.#refusalOf(user, model);
        if (refusal) inbox.stop("cancelled");
      }
      if (event.type === "run_done" && refusal) {
        const { runId, timestamp } = event;
        yield { type: "error", code: refusal.code, message: refusal.message, runId, timestamp };
        yield { ...event, status: "failed", answer: "" };
      } else yield event;
    }
  }

  /** A store that is briefly unreachable does not end the run. The next call is checked again. */
  #refusalOf(user: string, model: string): Promise<CoppiceError | undefined> {
    return this.refuseIfSpent(user, model).then(
      () => undefined,
      (error: unknown) =>
        error instanceof CoppiceError && ["cost_limit", "forbidden"].includes(error.code) ? error : undefined,
    );
  }

  async #hasPrice(model: string): Promise<boolean> {
    try {
      const { provider, modelId } = this.parts.providers.resolve(model);
      const { priced } = await this.parts.models.describe(provider.baseUrl, modelId);
      return priced({ input: 1, output: 1 }).cost !== undefined;
    } catch {
      return false;
    }
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type Consultant, consult } from "@coppice/agent";
import type { Machine } from "@coppice/machine";
import type { ModelCatalog, Providers } from "@coppice/models/providers";
import type { ExplainRequest, Explanation, SessionEntry, Usage } from "@coppice/protocol";
import { addUsage, CoppiceError, DISCONNECTED, isPrompt, NO_USAGE, usageOfEvent } from "@coppice/protocol";
import type { Allowance, OpenSession, RunReports, Sessions, SettingsResolver } from "@coppice/runs";
import type { RunState, SessionState } from "@coppice/session";
import { instructionsAt, lastEntryIdOf, newId, now } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";
import type { Secrets } from "@coppice/tools";
import { type Brief, EXPLANATION_FORM, INSTRUCTIONS, questionOf } from "./question.ts";
import { quotedIn, stepsOf } from "./steps.ts";

const EARLIER_ENTRIES = 20;

interface ExplainerParts {
  sessions: Sessions;
  reports: RunReports;
  settings: SettingsResolver;
  providers: Providers;
  models: ModelCatalog;
  machine: Machine;
  secrets: Secrets;
  allowance(): Promise<Allowance>;
}

function setupOf(state: SessionState, run: RunState): string {
  const { recorded, settings } = run.start;
  const agent = recorded && instructionsAt(state, lastEntryIdOf(run));
  const facts = {
    Model: run.start.model,
    Tools: (agent?.tools.map(({ name }) => name) ?? settings.tools)?.join(", "),
    "Tools switched off": settings.toolsOff?.join(", "),
    "System prompt": agent?.systemPrompt ?? settings.systemPrompt,
  };
  return Object.entries(facts)
    .flatMap(([name, value]) => (value ? `${name}: ${value}` : []))
    .join("\n");
}

/** Has a model name the step where a run went wrong, and checks what it says against that step. */
export class Explainer {
  constructor(private readonly parts: ExplainerParts) {}

  find(runId: string): Promise<{ model: string; explanation?: Explanation }> {
    return this.parts.sessions.useRun(runId, async ({ state }, run) => ({
      model: await this.#readerOf(run),
      explanation: state.explanations.get(runId),
    }));
  }

  explain(runId: string, { complaint, model }: ExplainRequest, signal: AbortSignal): Promise<Explanation> {
    return this.parts.sessions.useRun(runId, async (session, run) => {
      if (!run.end) throw new CoppiceError("session_busy", `The run ${runId} is not over. Wait for it, or stop it.`);
      const reader = await this.parts.models.open(model ?? (await this.#readerOf(run)));
      const { owner } = session.state.header;
      if (owner) await (await this.parts.allowance()).refuseIfSpent(owner, reader.name);
      const brief = await this.#briefOf(session, run, complaint || undefined);
      const host: Consultant["host"] = {
        newId,
        sleep: (ms) => sleep(ms, undefined, { signal }),
        // This request is not part of the run, so it is not stored with the run's requests.
        onRequest: async () => undefined,
      };
      const { contextWindow = reader.contextWindow } = (await reader.load?.(signal)) ?? {};
      const asking = consult(
        { model: { ...reader, contextWindow }, signal, host },
        EXPLANATION_FORM,
        INSTRUCTIONS,
        (estimator) => questionOf(brief, estimator),
      );
      let usage = NO_USAGE;
      let problem = "";
      let next = await asking.next();
      for (; !next.done; next = await asking.next()) {
        const spent = usageOfEvent(next.value);
        usage = addUsage(usage, spent);
        if (owner && spent) await (await this.parts.allowance()).spend(owner, reader.name, spent);
        if (next.value.type === "notice") problem = next.value.message;
      }

      const answer = next.value;
      const step = answer && brief.steps[answer.step - 1];
      if (!answer || (answer.step !== 0 && !step)) {
        if (usage !== NO_USAGE) await keep(session, usage);
        const wrongStep = `The model named step ${answer?.step}, which this run does not have. Try again, or choose another model.`;
        throw new CoppiceError("provider_error", answer ? wrongStep : problem);
      }
      const explanation: Explanation = {
        runId,
        model: reader.name,
        complaint: brief.complaint,
        entryId: step?.entryId,
        quotation: step && quotedIn(step, answer.quotation),
        why: answer.why,
        advice: answer.advice,
      };
      await keep(session, usage, explanation);
      return explanation;
    });
  }

  /**
   * Picks the model that explains a run. This server may have no key for another agent's provider, but Coppice's own
   * runs never go to a different provider unless the user asks.
   */
  async #readerOf(run: RunState): Promise<string> {
    const { settings, providers } = this.parts;
    const { model = providers.defaultModel } = await settings.after(run);
    return run.start.recorded && model.endsWith(DISCONNECTED) ? providers.defaultModel : model;
  }

  /** A run that went on from an entry, as a retry does, is read from the question that it was working on. */
  async #briefOf({ state }: OpenSession, run: RunState, complaint: string | undefined): Promise<Brief> {
    const { reports, machine, secrets } = this.parts;
    const path = state.pathTo(lastEntryIdOf(run));
    if (!path.length) throw new CoppiceError("invalid_request", "This run has no steps to explain.");
    const [first] = run.entries;
    const firstAt = first && path.includes(first) ? path.indexOf(first) : path.length;
    const start = Math.max(
      0,
      path.findLastIndex((entry, index) => index <= firstAt && isPrompt(entry)),
    );
    const redactor = await secrets.ofEntries(await machine.find(state.header), path);
    const { status, error } = run.end ?? {};
    const from = Math.max(0, start - EARLIER_ENTRIES);
    // Masked before they become text, since JSON's escapes or a cut could hide a key from the search.
    const masked = new Map<string, SessionEntry>();
    for await (const slice of inSlices(path.slice(from)))
      for (const entry of redactor.redactAll(slice)) masked.set(entry.id, entry);
    const entries = [...masked.values()];
    // A finding quotes the start of a line, which may end in the middle of a secret.
    const findings = (await reports.findings(run.start.id)).map((finding) => {
      const { entryId = "", kind, message } = finding;
      const hadSecret = !isDeepStrictEqual(masked.get(entryId), state.entriesById.get(entryId));
      return { ...finding, message: hadSecret ? kind.replaceAll("_", " ") : redactor.redact(message) };
    });
    return {
      ...redactor.redactAll({
        complaint,
        setup: setupOf(state, run),
        ending: error ? `${status}: ${error.message}` : `${status}`,
      }),
      earlier: stepsOf(entries.slice(0, start - from)),
      steps: stepsOf(entries.slice(start - from), findings),
    };
  }
}

async function keep(session: OpenSession, usage: Usage, explanation?: Explanation): Promise<void> {
  await session.append({ type: "explanation", timestamp: now(), usage, explanation });
  session.announceChange();
}

import { isUtf8 } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import type { CheckpointStore } from "@coppice/machine";
import type { RunSettings, TestCase, Variant } from "@coppice/protocol";
import { CoppiceError, changeSettings, messageIn, messageOf, textOf } from "@coppice/protocol";
import type { ExperimentPlan, StoredCase } from "@coppice/session";
import { Document, isNode, isScalar } from "yaml";
import { specOf } from "./results/view.ts";
import type { TrialParts } from "./trials/trial-runs.ts";

const MOST_FILES = 100;
const MOST_BYTES = { ofCase: 256 * 1024, inAll: 4 * 2 ** 20 };

type Redactor = Awaited<ReturnType<TrialParts["secrets"]["of"]>>;

/** Writes an experiment as a file for `coppice eval`. As far as it can, the file needs nothing of this home. */
export class SuiteFile {
  readonly #redactors: Redactor[] = [];
  #bytesLeft = MOST_BYTES.inAll;

  constructor(
    private readonly parts: Pick<TrialParts, "machine" | "secrets">,
    private readonly states: CheckpointStore,
    private readonly plan: ExperimentPlan,
  ) {}

  async write(): Promise<string> {
    const { plan } = this;
    if (plan.bisect) throw new CoppiceError("invalid_request", "A bisect is no suite. Keep its run as a test case.");
    await this.#learnSecrets();
    const { name, workspace, cases: given, variants, graders, ...rest } = specOf(plan);
    const cases = [];
    for (const [index, each] of given.entries()) cases.push(await this.#portable(each, plan.cases[index]));
    const suite = {
      ...{ name, workspace, ...rest, graders },
      variants: variants.map((variant) => this.#standalone(variant)),
      cases: cases.map(({ testCase }) => testCase),
    };
    const masked = this.#redactors.reduce((value, redactor) => redactor.redactAll(value), suite);
    const document = new Document(masked);
    const comment = (path: (string | number)[], text: string | undefined): void => {
      const node = document.getIn(path, true);
      if (text && isNode(node)) node[isScalar(node) ? "comment" : "commentBefore"] = text.replace(/^/gm, " ");
    };
    document.commentBefore = " Run it with: coppice eval FILE --min-pass 0.9";
    if (JSON.stringify(masked) !== JSON.stringify(suite)) document.commentBefore += "\n Secrets in it were masked.";
    comment(["workspace"], "On another machine, give this folder's path from this file.");
    for (const index of variants.keys()) comment(["variants", index, "command"], "Fill this in. It is not stored.");
    for (const [index, { note }] of cases.entries()) comment(["cases", index], note);
    return document.toString({ lineWidth: 0 });
  }

  async #learnSecrets(): Promise<void> {
    const { machine, secrets } = this.parts;
    const { sources, workspace, cases } = this.plan;
    for (const { sessionId: id, entries, ...owner } of [{ sessionId: "", workspace, entries: [] }, ...sources]) {
      const folder = id || workspace ? await machine.find({ id, ...owner }).catch(() => undefined) : undefined;
      this.#redactors.push(await secrets.ofEntries(folder, entries));
    }
    for (const { files = {} } of cases)
      for (const [path, text] of Object.entries(files)) this.#redactors[0]?.learnIfSecret(path, text);
  }

  #settingsOf(each: StoredCase | undefined): RunSettings {
    return { ...(!each?.resend && { model: this.plan.defaultModel }), ...each?.from?.settings };
  }

  /** The settings that all cases start with, if they agree. They move into the variants. */
  #shared(): RunSettings | undefined {
    const first = this.#settingsOf(this.plan.cases[0]);
    return this.plan.cases.every((each) => isDeepStrictEqual(this.#settingsOf(each), first)) ? first : undefined;
  }

  #standalone({ name, external, ...change }: Variant): Variant | { name: string; command: string } {
    if (external) return { name, command: "" };
    const shared = this.#shared();
    if (!shared) return { name, ...change };
    // Keep the nulls: they must still reset a setting for cases that refer to their session.
    const resets = Object.entries(change).filter(([, value]) => value === null);
    return { name, ...Object.fromEntries(resets), ...changeSettings(shared, change) };
  }

  async #portable(given: TestCase, stored: StoredCase | undefined): Promise<{ testCase: TestCase; note?: string }> {
    if (!stored?.from) return { testCase: given };
    try {
      const text = this.#openingOf(stored, stored.from);
      const { files, missing } = await this.#filesOf(stored.state);
      const testCase = { id: given.id, text, graders: given.graders, files: { ...files, ...given.files } };
      const names = missing.slice(0, 10).map((path) => JSON.stringify(path));
      return { testCase, note: missing.length ? `Left out, as secret or ignored: ${names.join(", ")}.` : undefined };
    } catch (error) {
      return {
        testCase: given,
        note: `This case needs its session in the home that it came from: ${messageOf(error)}.`,
      };
    }
  }

  /** Throws, with the reason, unless a first message is all that the case needs of its session. */
  #openingOf(stored: StoredCase, { source, depth }: NonNullable<StoredCase["from"]>): string {
    const { sources, variants, workspace } = this.plan;
    const first = messageIn(sources[source]?.entries[0]);
    const text = stored.text ?? (first?.role === "user" ? textOf(first) : undefined);
    if (!text || depth !== (stored.text === undefined ? 1 : 0))
      throw new Error("it goes on from the middle of a conversation");
    if (depth && first?.role === "user" && (first.uploads?.length || first.content.some(({ type }) => type !== "text")))
      throw new Error("its message has attachments");
    if (stored.resend) throw new Error("it sends a recorded agent's request again");
    if (workspace) throw new Error("its files are not those of `workspace`");
    const [own, plain] = [this.#settingsOf(stored), this.#settingsOf(undefined)];
    const isAlike = ({ name: _, external, ...change }: Variant): boolean =>
      external ?? isDeepStrictEqual(changeSettings(own, change), changeSettings(plain, change));
    if (!variants.every(isAlike) && !this.#shared()) throw new Error("its settings differ from the other cases'");
    return text;
  }

  /** The files of a state. Throws, with the reason, unless they are a few small text files. */
  async #filesOf(state: string | undefined): Promise<{ files: Record<string, string>; missing: string[] }> {
    if (!state) return { files: {}, missing: [] };
    const listed = await this.states.run("list", { state });
    const size = listed.reduce((sum, file) => sum + file.size, 0);
    if (listed.length > MOST_FILES || size > Math.min(MOST_BYTES.ofCase, this.#bytesLeft))
      throw new Error("its files are too many or too large to write here. Give them as `workspace`");
    const files: Record<string, string> = {};
    const missing = (await this.states.run("leftOut", { state })).map(({ path }) => path);
    for (const { path } of listed) {
      const file = await this.states.openFile(state, path);
      const bytes = await file.read(0, file.size).finally(() => file.close());
      if (!isUtf8(bytes) || bytes.includes(0)) throw new Error(`its file ${JSON.stringify(path)} is not text`);
      if (this.#redactors[0]?.learnIfSecret(path, bytes.toString())) missing.push(path);
      else files[path] = bytes.toString();
    }
    this.#bytesLeft -= size;
    return { files, missing };
  }
}

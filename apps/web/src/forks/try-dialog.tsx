import { textOf } from "@coppice/protocol";
import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { Plus, SlidersHorizontal, Sparkles } from "lucide-react";
import { type ReactElement, useState } from "react";
import * as z from "zod";
import { expand } from "../composer/markdown-commands.tsx";
import { answerOrLookUp, client, keys, refresh, SHOWS_OWN_ERROR } from "../data/api.ts";
import { drafts, setDraftText } from "../data/drafts.ts";
import { isSessionOpen, showForks } from "../data/navigation.ts";
import { enterNewSession, sessionToRunIn } from "../data/new-session.ts";
import { titleOf } from "../data/node-text.ts";
import { useForkOrigin } from "../data/overlays.ts";
import { usePath } from "../data/path.ts";
import { takeOverOf, useResends } from "../data/recording.ts";
import { useRecording } from "../data/recording-queries.ts";
import { newRequestId } from "../data/run-actions.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useSessionStore, useShownLeafId } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";
import { settingsToSend, useNextModel, useSettings } from "../data/settings.ts";
import { storeBySession } from "../data/store-by-session.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, FormDialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { Placeholder } from "../ui/pane.tsx";
import styles from "./try-dialog.module.css";
import { type Variant, VariantRow } from "./variant-row.tsx";

const TITLE = "Try several";
const FEWEST = 2;
const MOST = 8;
const EXAMPLE = {
  prompts: ["up", "down", "once"].map((way) => `fix the cart by rounding ${way}`),
  check: "node --test",
};

/** The last check command, by workspace folder. All managed workspaces share one. */
const checks = storeBySession("check", z.string(), "");

function variantsOf(prompts: string[]): Variant[] {
  return prompts.map((text, key) => ({ key, text }));
}

interface Attempts {
  parentId: string | null | undefined;
  variants: Variant[];
  check: string;
}

/** Starts forks with the settings on screen, and opens their columns. The caller shows a failure. */
function useStartForks(onStarted: () => void): UseMutationResult<void, Error, Attempts> {
  const { sessionId } = useSessionStore();
  const leafId = useShownLeafId();
  return useMutation({
    meta: SHOWS_OWN_ERROR,
    async mutationFn({ parentId, variants, check }) {
      const prompts = await Promise.all(variants.map(({ text }) => expand(text, sessionId)));
      const blank = variants.findIndex(({ text }) => !text.trim());
      if (blank >= 0 && !parentId) throw new Error(`Fork ${blank + 1} needs a prompt.`);
      const settings = await settingsToSend(sessionId, leafId);
      const requestId = newRequestId();
      const request = client.call("startForks", {
        body: {
          sessionId: await sessionToRunIn(sessionId),
          parentId,
          variants: variants.map(({ model, systemPrompt }, index) => ({
            ...settings,
            ...(model && { model }),
            ...(systemPrompt !== undefined && { systemPrompt }),
            text: prompts[index]?.trim() ? prompts[index] : undefined,
          })),
          check: check.trim() || undefined,
          takeOver: takeOverOf(sessionId),
          requestId,
        },
      });
      const started = await answerOrLookUp(requestId, request);
      const { forkId } = "forkId" in started ? started : await client.call("getRun", { id: started.runId });
      await refresh([...keys.session(sessionId), "forks"]);
      onStarted();
      if (!sessionId) enterNewSession(started.sessionId);
      if (forkId && isSessionOpen(started.sessionId)) showForks(forkId);
    },
  });
}

interface TryFormProps {
  parentId: string | null | undefined;
  place: string;
  text: string;
  hasImages: boolean;
  onStarted?(variants: Variant[]): void;
  onClose(): void;
}

function TryForm({ parentId, place, text, hasImages, onStarted, onClose }: TryFormProps): ReactElement {
  const { data: overview } = useOverview();
  const info = useServerInfo();
  const folder = (overview ?? info)?.workspace ?? "managed";
  const remembered = checks.use(folder);
  const [typedCheck, setCheck] = useState<string>();
  const resends = useResends();
  const check = resends ? "" : (typedCheck ?? remembered);
  const agentPrompt = useRecording().data?.systemPrompt;
  const [variants, setVariants] = useState(variantsOf([text, text]));
  const isDemo = useNextModel().name === "demo" && !resends;
  const systemPrompt = useSettings().form.systemPrompt ?? (resends ? agentPrompt : info?.systemPrompt) ?? "";
  const variesSystemPrompt = variants.some((variant) => variant.systemPrompt !== undefined);
  const start = useStartForks(() => {
    if (!resends) checks.update(folder, () => check.trim());
    onStarted?.(variants);
    onClose();
  });

  function add(): void {
    const last = variants.at(-1);
    if (last) setVariants([...variants, { ...last, key: last.key + 1 }]);
  }

  function toggleSystemPrompts(): void {
    setVariants(variants.map((each) => ({ ...each, systemPrompt: variesSystemPrompt ? undefined : systemPrompt })));
  }

  function fillInExample(): void {
    setVariants(variantsOf(EXAMPLE.prompts));
    setCheck(EXAMPLE.check);
  }

  return (
    <FormDialog
      title={TITLE}
      isWide
      action={start.isPending ? "Copying the files…" : `Run ${variants.length} forks`}
      state={start}
      onSubmit={() => start.mutate({ parentId, variants, check })}
      onClose={onClose}
    >
      <p className={styles.lead}>
        {resends
          ? `Each fork sends the agent's own request ${place}, and stops at the reply. No tool runs.`
          : `Each fork runs ${place}, in its own copy of the files. Your files stay as they are until you pick a fork.`}
      </p>
      {hasImages && <Notice tone="warning">Forks take text only, so the images are left out.</Notice>}
      <ol className={styles.variants}>
        {variants.map((variant, index) => (
          <VariantRow
            key={variant.key}
            number={index + 1}
            variant={variant}
            placeholder={parentId ? "A prompt, or nothing to just go on" : "A prompt"}
            onChange={(changed) => setVariants(variants.with(index, changed))}
            onRemove={variants.length > FEWEST ? () => setVariants(variants.toSpliced(index, 1)) : undefined}
          />
        ))}
      </ol>
      <div className={styles.more}>
        <Button icon={Plus} data-repeats disabled={variants.length >= MOST} onClick={add}>
          Add a fork
        </Button>
        <Button variant="quiet" icon={SlidersHorizontal} onClick={toggleSystemPrompts}>
          {variesSystemPrompt ? "Use one system prompt" : "Vary the system prompt"}
        </Button>
        {isDemo && (
          <Button variant="quiet" icon={Sparkles} onClick={fillInExample}>
            Fill in the example
          </Button>
        )}
      </div>
      {!resends && (
        <Field
          label="Check"
          hint="Optional. It runs in each copy once the fork has answered, and passes with exit code 0."
          placeholder="npm test"
          maxLength={10_000}
          value={check}
          onChange={({ target }) => setCheck(target.value)}
        />
      )}
    </FormDialog>
  );
}

export function TryDialog({ onClose }: { onClose(): void }): ReactElement {
  const { node } = useForkOrigin();
  const { sessionId } = useSessionStore();
  const leafId = useShownLeafId();
  const { entries, error } = usePath(node?.kind === "user" ? node.id : null);

  if (!node) {
    const { text, images } = drafts.get(sessionId);
    const clearUsedDraft = (variants: Variant[]): void => {
      if (variants.some((variant) => variant.text.includes(text.trim()))) setDraftText(sessionId, "");
    };
    return (
      <TryForm
        parentId={leafId}
        place="from here"
        text={text}
        hasImages={images.length > 0}
        onStarted={clearUsedDraft}
        onClose={onClose}
      />
    );
  }
  if (node.kind !== "user")
    return <TryForm parentId={node.id} place={`after ${titleOf(node)}`} text="" hasImages={false} onClose={onClose} />;
  const entry = entries.at(-1);
  if (entry?.type !== "message") {
    return (
      <Dialog title={TITLE} onClose={onClose}>
        <Placeholder error={error}>Loading…</Placeholder>
      </Dialog>
    );
  }
  const hasImages = entry.message.content.some((block) => block.type === "image");
  return (
    <TryForm
      parentId={node.parentId}
      place="in place of this message"
      text={textOf(entry.message)}
      hasImages={hasImages}
      onClose={onClose}
    />
  );
}

import { DEFAULT_MAX_TURNS, pathTo } from "@coppice/protocol";
import { RefreshCw, X } from "lucide-react";
import { type ReactElement, useEffect, useMemo, useRef } from "react";
import { showFailure } from "../data/api.ts";
import { showLatest } from "../data/navigation.ts";
import { useResends } from "../data/recording.ts";
import { useRecording } from "../data/recording-queries.ts";
import { useStartRun } from "../data/run-actions.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useIsRunning, useShownLeafId } from "../data/session-context.ts";
import { useOverview, useTree } from "../data/session-queries.ts";
import { useSettings } from "../data/settings.ts";
import { useNextProtocol } from "../models/providers.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { formatCount } from "../ui/format.ts";
import { isComposing } from "../ui/keyboard.ts";
import field from "./setting.module.css";
import { Setting } from "./setting.tsx";
import styles from "./settings-panel.module.css";
import { ToolSettings } from "./tool-settings.tsx";

/** Reruns the path's last user message on a new branch, however its run ended. */
function RegenerateButton(): ReactElement {
  const { problems, unused } = useSettings();
  const { tree } = useTree();
  const leafId = useShownLeafId();
  const question = useMemo(
    () => pathTo(tree.current.nodes, leafId ?? null).findLast(({ kind }) => kind === "user"),
    [tree, leafId],
  );
  const isRunning = useIsRunning();
  const { mutate, isPending } = useStartRun();
  return (
    <Button
      variant={unused.length ? "primary" : "plain"}
      icon={RefreshCw}
      disabled={!question || isRunning || isPending || Object.keys(problems).length > 0}
      onClick={() => mutate({ parentId: question?.id }, { onSuccess: showLatest, onError: showFailure })}
    >
      Regenerate with these
    </Button>
  );
}

interface Line {
  name: "model" | "temperature" | "maxTokens" | "maxTurns" | "maxRunTokens" | "maxCost";
  placeholder: string | undefined;
  inputMode: "text" | "decimal" | "numeric";
}

export function SettingsPanel({ onClose }: { onClose(): void }): ReactElement {
  const { form, unused, edit, discardEdits } = useSettings();
  const info = useServerInfo();
  const resends = useResends();
  const agentPrompt = useRecording().data?.systemPrompt;
  const defaultPrompt = resends ? agentPrompt : info?.systemPrompt;
  const unset = resends ? "Agent's own" : "Model's own";
  const hasAgentsFile = useOverview().data?.hasAgentsFile && !resends;
  const temperatureHint = useNextProtocol() === "anthropic" && "Not sent: Anthropic's API refuses one.";
  const modelLines: Line[] = [
    { name: "model", placeholder: resends ? unset : info?.model, inputMode: "text" },
    { name: "temperature", placeholder: unset, inputMode: "decimal" },
    { name: "maxTokens", placeholder: unset, inputMode: "numeric" },
  ];
  const limitLines: Line[] = [
    { name: "maxTurns", placeholder: String(DEFAULT_MAX_TURNS), inputMode: "numeric" },
    { name: "maxRunTokens", placeholder: "Tokens per run", inputMode: "numeric" },
    { name: "maxCost", placeholder: "US$ per run", inputMode: "decimal" },
  ];
  const settingOf = ({ name, ...rest }: Line): ReactElement => (
    <Setting key={name} name={name} hint={name === "temperature" && temperatureHint}>
      {(control) => (
        <input
          {...control}
          {...rest}
          className={field.control}
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          value={form[name] ?? ""}
          onChange={(event) => edit({ [name]: event.target.value || null })}
        />
      )}
    </Setting>
  );

  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.focus(), []);

  return (
    <section
      ref={panel}
      className={styles.panel}
      aria-label="Settings"
      tabIndex={-1}
      onKeyDown={(event) => {
        if (event.key !== "Escape" || isComposing(event)) return;
        event.preventDefault();
        onClose();
      }}
    >
      <div className={styles.fields}>
        <Setting
          name="systemPrompt"
          hint={
            hasAgentsFile && (
              <>
                The workspace's <code>AGENTS.md</code> or <code>CLAUDE.md</code> is added after it.
              </>
            )
          }
        >
          {(control) => (
            <textarea
              {...control}
              className={field.control}
              rows={5}
              dir="auto"
              placeholder="No system prompt"
              value={form.systemPrompt ?? defaultPrompt ?? ""}
              onChange={({ target: { value } }) => edit({ systemPrompt: value === defaultPrompt ? null : value })}
            />
          )}
        </Setting>
        {modelLines.map(settingOf)}
        {!resends && <ToolSettings />}
        {!resends && limitLines.map(settingOf)}
      </div>
      <div className={styles.foot}>
        <p className="truncate">
          {unused.length ? `${formatCount(unused.length, "change")} for the next run` : "Settings of this branch"}
        </p>
        {unused.length > 0 && (
          <Button variant="quiet" onClick={discardEdits}>
            Discard
          </Button>
        )}
        <RegenerateButton />
        <IconButton label="Close the settings" icon={X} onClick={onClose} />
      </div>
    </section>
  );
}

import { DEFAULT_MAX_TURNS } from "@coppice/protocol";
import { X } from "lucide-react";
import { type ReactElement, useEffect, useRef } from "react";
import { useServerInfo } from "../data/server-queries.ts";
import { useOverview } from "../data/session-queries.ts";
import { useSettings } from "../data/settings.ts";
import { useNextProtocol } from "../models/use-next-protocol.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { formatCount } from "../ui/format.ts";
import { isComposing } from "../ui/is-composing.ts";
import { RegenerateButton } from "./regenerate-button.tsx";
import field from "./setting.module.css";
import { Setting } from "./setting.tsx";
import styles from "./settings-panel.module.css";
import { ToolSettings } from "./tool-settings.tsx";

interface Line {
  name: "model" | "temperature" | "maxTokens" | "maxTurns" | "maxRunTokens" | "maxCost";
  placeholder: string | undefined;
  inputMode: "text" | "decimal" | "numeric";
}

export function SettingsPanel({ onClose }: { onClose(): void }): ReactElement {
  const { form, unused, edit, discardEdits } = useSettings();
  const info = useServerInfo();
  const hasAgentsFile = useOverview().data?.hasAgentsFile;
  const temperatureHint = useNextProtocol() === "anthropic" && "Not sent: Anthropic's API refuses one.";
  const modelLines: Line[] = [
    { name: "model", placeholder: info?.model, inputMode: "text" },
    { name: "temperature", placeholder: "Model's own", inputMode: "decimal" },
    { name: "maxTokens", placeholder: "Model's own", inputMode: "numeric" },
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
                The workspace's <code>AGENTS.md</code> is added after it.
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
              value={form.systemPrompt ?? info?.systemPrompt ?? ""}
              onChange={({ target: { value } }) => edit({ systemPrompt: value === info?.systemPrompt ? null : value })}
            />
          )}
        </Setting>
        {modelLines.map(settingOf)}
        <ToolSettings />
        {limitLines.map(settingOf)}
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

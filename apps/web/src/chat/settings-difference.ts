import { previewOf, type RunSettings, type RunSummary } from "@coppice/protocol";

type Run = Pick<RunSummary, "model" | "settings">;

const LABELS: Record<keyof RunSettings, string> = {
  model: "Model",
  systemPrompt: "System prompt",
  tools: "Tools",
  toolDescriptions: "Tool descriptions",
  temperature: "Temperature",
  maxTokens: "Output limit",
  maxRunTokens: "Token limit",
  maxCost: "Cost limit",
  reasoningEffort: "Reasoning effort",
  maxTurns: "Turn limit",
  plan: "Plan",
  judge: "Judge",
};

const CONTEXT_CHARACTERS = 24;

export interface Difference {
  label: string;
  own: string;
  other: string;
}

function textOfSetting({ model, settings }: Run, name: keyof RunSettings): string {
  const value = name === "model" ? model : settings[name];
  if (value === undefined) return "default";
  if (typeof value === "boolean") return value ? "on" : "off";
  if (typeof value !== "object") return String(value) || "empty";
  const items = Array.isArray(value) ? value : Object.entries(value).map(([tool, text]) => `${tool}: ${text}`);
  return items.toSorted().join(", ") || (name === "tools" ? "none" : "default");
}

/** Long texts are quoted from just before the place where they part. */
function excerptsOf(own: string, other: string): Omit<Difference, "label"> {
  let same = 0;
  while (same < own.length && own[same] === other[same]) same++;
  const start = Math.max(0, same - CONTEXT_CHARACTERS);
  const excerpt = (text: string): string =>
    (start ? "…" : "") + previewOf(text.slice(start).replace(/^[\udc00-\udfff]/, ""));
  return { own: excerpt(own), other: excerpt(other) };
}

export function differencesOf(own: Run, other: Run): Difference[] {
  return (Object.keys(LABELS) as (keyof RunSettings)[]).flatMap((name) => {
    const texts = [textOfSetting(own, name), textOfSetting(other, name)] as const;
    return texts[0] === texts[1] ? [] : { label: LABELS[name], ...excerptsOf(...texts) };
  });
}

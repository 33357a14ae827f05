import { DISCONNECTED, ReasoningEffort } from "@coppice/protocol";
import { useQueries } from "@tanstack/react-query";
import { Plug } from "lucide-react";
import type { ReactElement } from "react";
import { showOverlay } from "../data/overlays.ts";
import { useIsAdministrator, useServerInfo } from "../data/server-queries.ts";
import { useNextModel, useSettings } from "../data/settings.ts";
import { Button } from "../ui/button.tsx";
import { Popover, type PopoverControl } from "../ui/popover.tsx";
import styles from "./model-list.module.css";
import { type ChoiceGroup, ModelList } from "./model-list.tsx";
import { modelsQuery, useProviders } from "./providers.ts";

const DEMO_GROUP: ChoiceGroup = {
  heading: "Built in",
  choices: [{ name: "demo", id: "demo", contextWindow: 32_000, price: { input: 0, output: 0 } }],
};

interface ModelChoicesProps {
  model: string | undefined;
  onChoose(name: string, isDefault: boolean): void;
}

/** The models of every provider. */
export function ModelChoices({ model: wanted, onChoose }: ModelChoicesProps): ReactElement {
  const { providers = [], defaultProvider } = useProviders() ?? {};
  const lists = useQueries({ queries: providers.map(({ name }) => modelsQuery(name)) });
  const inFull = (name = "demo"): string =>
    name === "demo" || providers.some((each) => name.startsWith(`${each.name}:`)) ? name : `${defaultProvider}:${name}`;
  const chosen = inFull(wanted);
  const byDefault = inFull(useServerInfo()?.model);

  const groups = providers.map(({ name: provider, model }, index): ChoiceGroup => {
    const { data, error } = lists[index] ?? {};
    const listed = (data?.models ?? []).map((each) => ({ ...each, name: `${provider}:${each.id}` }));
    // A server need not list the models that are in use.
    const inUse = [
      chosen,
      byDefault,
      ...(model && model !== "default" && provider !== "responses" ? [`${provider}:${model}`] : []),
    ];
    const unlisted = [...new Set(inUse)]
      .filter((name) => !name.endsWith(DISCONNECTED))
      .filter((name) => name.startsWith(`${provider}:`) && !listed.some((each) => each.name === name))
      .map((name) => ({ name, id: name.slice(provider.length + 1) }));
    const choices = [...unlisted, ...listed].sort(
      (a, b) => Number(inUse.includes(b.name)) - Number(inUse.includes(a.name)),
    );
    const problem =
      data?.problem?.kind === "no_list" ? `It lists no models. Type ${provider}: and a name.` : data?.problem?.message;
    return { heading: provider, choices, note: data ? problem : (error?.message ?? "Loading…") };
  });

  return (
    <ModelList
      groups={[...groups, DEMO_GROUP]}
      chosen={chosen}
      onChoose={(name) => onChoose(name, name === byDefault)}
    />
  );
}

function Choices({ onClose }: { onClose(): void }): ReactElement {
  const isAdministrator = useIsAdministrator();
  const { form, edit } = useSettings();
  const next = useNextModel();
  return (
    <div className={styles.picker}>
      <ModelChoices
        model={next.name}
        onChoose={(name, isDefault) => {
          edit({ model: isDefault ? null : name });
          onClose();
        }}
      />
      <div className={styles.foot}>
        <label>
          Reasoning
          <select
            value={form.reasoningEffort ?? ""}
            onChange={({ target }) => edit({ reasoningEffort: ReasoningEffort.safeParse(target.value).data ?? null })}
          >
            <option value="">model's own</option>
            {ReasoningEffort.options.map((effort) => (
              <option key={effort}>{effort}</option>
            ))}
          </select>
        </label>
        {isAdministrator && (
          <Button
            variant="quiet"
            icon={Plug}
            onClick={() => {
              onClose();
              showOverlay("connect");
            }}
          >
            Connect a model
          </Button>
        )}
      </div>
    </div>
  );
}

export function ModelPicker(props: PopoverControl): ReactElement {
  return (
    <Popover {...props} label="Model picker" side="top" align="start">
      <Choices onClose={() => props.onOpenChange(false)} />
    </Popover>
  );
}

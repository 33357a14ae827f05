import type { WireProtocol } from "@coppice/protocol";
import { useProviders } from "./queries.ts";
import { useNextModel } from "./use-next-model.ts";

/** What the next run's provider speaks. The demo has no provider. */
export function useNextProtocol(): WireProtocol | undefined {
  const { name: model } = useNextModel();
  const { providers = [], defaultProvider } = useProviders() ?? {};
  if (model === "demo") return undefined;
  const named = providers.find(({ name }) => model?.startsWith(`${name}:`));
  return (named ?? providers.find(({ name }) => name === defaultProvider))?.protocol;
}

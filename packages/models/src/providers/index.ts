// A separate entry point, so that `coppice/agent` gets the adapters without the catalogue and its prices.

export { DEMO_PROJECT } from "../demo/project.ts";
export { fetchFor, type NetworkOptions } from "../network.ts";
export { isGone, namesOf } from "./choose-model.ts";
export { configuredProviders, parseConnected } from "./configured.ts";
export { LearnedList } from "./context-windows.ts";
export { fetchServerList } from "./list-models.ts";
export { ModelCatalog, type OpenModel } from "./model-catalog.ts";
export { Probe, testConnection } from "./probe.ts";
export { ANY_MODEL, ConnectedFile, type ModelsConfig, type Provider, ProviderSettings } from "./provider.ts";
export { DEMO, Providers } from "./providers.ts";

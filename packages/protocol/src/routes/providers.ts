import { Connection, ConnectionTest, ModelList, ProviderInfo, ProviderList } from "../providers.ts";
import { Ok, type Route } from "./route.ts";

export const providerRoutes = {
  listProviders: {
    method: "GET",
    path: "/api/providers",
    access: "user",
    summary: "The providers that are set, without their keys, and the presets.",
    response: ProviderList,
  },
  listModels: {
    method: "GET",
    path: "/api/providers/:name/models",
    access: "user",
    summary: "A provider's models, with their windows and prices where those are known.",
    response: ModelList,
  },
  testProvider: {
    method: "POST",
    path: "/api/providers/:name/test",
    access: "administrator",
    summary:
      "Try a connection by asking for its models and for a short answer, which costs a few tokens. Stores nothing.",
    body: Connection,
    response: ConnectionTest,
  },
  connectProvider: {
    method: "PUT",
    path: "/api/providers/:name",
    access: "administrator",
    summary: "Add or replace a provider. It can be used at once.",
    body: Connection,
    response: ProviderInfo,
  },
  makeProviderDefault: {
    method: "POST",
    path: "/api/providers/:name/default",
    access: "administrator",
    summary: "Make a provider the default one, and its model the default model.",
    response: Ok,
  },
  removeProvider: {
    method: "DELETE",
    path: "/api/providers/:name",
    access: "administrator",
    summary: "Remove a provider and its key.",
    response: Ok,
  },
} as const satisfies Record<string, Route>;

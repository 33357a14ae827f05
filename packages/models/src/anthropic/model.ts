import type { Model } from "@coppice/agent";
import type { ModelOptions } from "../endpoint.ts";
import { createWireModel } from "../wire-model.ts";
import { COMPLAINTS, dialectOf, STALE_THINKING } from "./dialect.ts";
import { encode } from "./encode.ts";
import { MessageReader } from "./reader.ts";
import { loadAnthropicSdk } from "./sdk.ts";

/** A model behind Anthropic's Messages API, or any server that speaks it. The base URL may end in `/v1` or not. */
export function createAnthropicModel(options: ModelOptions): Model {
  return createWireModel(options, {
    protocol: "anthropic",
    pathAfter: (baseUrl) => (baseUrl.endsWith("/v1") ? "/messages" : "/v1/messages"),
    loadSdk: loadAnthropicSdk,
    dialect: dialectOf(options.modelId),
    complaints: COMPLAINTS,
    staleReplay: STALE_THINKING,
    prepare(request, dialect, replays) {
      const { body, prefix } = encode(request, options, dialect, replays);
      return { body, reader: new MessageReader(prefix, replays) };
    },
  });
}

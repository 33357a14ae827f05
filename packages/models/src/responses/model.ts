import type { Model } from "@coppice/agent";
import type { ModelOptions } from "../endpoint.ts";
import { loadOpenAiSdk } from "../openai-sdk.ts";
import { createWireModel } from "../wire-model.ts";
import { COMMON_DIALECT, COMPLAINTS, STALE_REASONING } from "./dialect.ts";
import { encode, outputLimitOf } from "./encode.ts";
import { ResponseReader } from "./reader.ts";

/** A model behind OpenAI's Responses API, or any server that speaks it. */
export function createResponsesModel(options: ModelOptions): Model {
  return createWireModel(options, {
    protocol: "responses",
    pathAfter: () => "/responses",
    loadSdk: loadOpenAiSdk,
    dialect: COMMON_DIALECT,
    complaints: COMPLAINTS,
    staleReplay: STALE_REASONING,
    prepare: (request, dialect, replays) => ({
      body: encode(request, options, dialect, replays),
      reader: new ResponseReader(outputLimitOf(request, options), replays),
    }),
  });
}

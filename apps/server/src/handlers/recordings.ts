import { CoppiceError, type recordingRoutes } from "@coppice/protocol";
import type { RequestHandler } from "express";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";

/** Serves `/record/<name>/<provider>/<path>`. It is no route of the API: its body and credentials are the provider's. */
export function recorderHandler({ recording }: Pick<Parts, "recording">): RequestHandler {
  return async (request, response) => {
    const [, name, provider, path = ""] = /^\/([^/?]+)\/([^/?]+)(.*)$/s.exec(request.url) ?? [];
    if (!name || !provider)
      throw new CoppiceError(
        "not_found",
        "The recorder's URL is /record/<name>/<provider>, such as /record/my-agent/openai.",
      );
    const { recorder } = await recording();
    await recorder.handle({ name: decodeURIComponent(name), provider, path }, request, response);
  };
}

export function recordingHandlers({
  recording,
  runs,
}: Pick<Parts, "recording" | "runs">): HandlersOf<typeof recordingRoutes> {
  return {
    startRecording: async ({ body, caller }) => (await recording()).recordings.start(body, caller.owner),
    endRecording: async ({ name, body, caller }) =>
      (await recording()).recordings.end(name, body.exitCode, caller.owner),
    getRecording: async ({ id, query }) => (await recording()).recordings.view(id, query.at),
    changeRecording: async ({ id, body }) => (await recording()).recordings.change(id, body),
    async resumeRun({ id, body }) {
      await runs.resume(id, body);
      return { ok: true };
    },
  };
}

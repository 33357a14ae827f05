import { unescape as percentDecoded } from "node:querystring";
import type { ExportSettings } from "@coppice/features/traces";
import { CoppiceError, messageOf } from "@coppice/protocol";

type Variables = Readonly<Record<string, string | undefined>>;

/** Throws with a message that shows no value. */
function parse(variables: Variables): ExportSettings | undefined {
  const nameOf = (ending: string): string =>
    `OTEL_EXPORTER_OTLP_${variables[`OTEL_EXPORTER_OTLP_TRACES_${ending}`] ? "TRACES_" : ""}${ending}`;
  const refusal = (ending: string, problem: string): CoppiceError =>
    new CoppiceError("invalid_request", `${nameOf(ending)} ${problem}.`);
  const endpoint = variables[nameOf("ENDPOINT")];
  const isOff = variables.OTEL_SDK_DISABLED?.toLowerCase() === "true" || variables.OTEL_TRACES_EXPORTER === "none";
  if (!endpoint || isOff) return undefined;
  const url = URL.parse(endpoint);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw refusal("ENDPOINT", "must be an http or https URL with no user name, such as http://localhost:4318");
  if (!variables.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) url.pathname = url.pathname.replace(/\/?$/, "/v1/traces");
  const protocol = variables[nameOf("PROTOCOL")] ?? "http/protobuf";
  if (protocol !== "http/protobuf" && protocol !== "http/json")
    throw refusal("PROTOCOL", "must be http/protobuf or http/json");
  const pairs = (variables[nameOf("HEADERS")] ?? "").split(",").filter((pair) => pair.trim());
  const headers = pairs.map((pair) => {
    const [name = "", value = ""] = pair.split(/=(.*)/s).map((part) => percentDecoded(part.trim()));
    if (!/^[\w.-]+$/.test(name) || !/^[ -~]+$/.test(value))
      throw refusal("HEADERS", "must be name=value pairs separated by commas");
    return [name.toLowerCase(), value];
  });
  return {
    url: url.href,
    headers: Object.fromEntries(headers),
    encoding: protocol === "http/json" ? "json" : "protobuf",
    serviceName: variables.OTEL_SERVICE_NAME ?? "coppice",
    hasContent: /^(true|span_only|span_and_event)$/i.test(
      variables.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ?? "",
    ),
  };
}

/** Where OpenTelemetry's standard variables send runs. They may be set for other programs, so a bad one stops nothing. */
export function exportSettingsOf(variables: Variables, warn: (text: string) => void): ExportSettings | undefined {
  try {
    return parse(variables);
  } catch (error) {
    warn(`Runs are not sent to OpenTelemetry: ${messageOf(error)} OTEL_SDK_DISABLED=true ends this warning.`);
    return undefined;
  }
}

/** Each value, and the token in one such as `Bearer <token>`. */
export function secretsOf(settings: ExportSettings | undefined): string[] {
  return Object.values(settings?.headers ?? {}).flatMap((value) => [value, value.replace(/^\w+ /, "")]);
}

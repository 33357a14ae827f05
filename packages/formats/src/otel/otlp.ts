import {
  CoppiceError,
  describeProblems,
  hasTooManyValues,
  isObject,
  messageOf,
  parseBoundedJson,
} from "@coppice/protocol";
import protobuf from "protobufjs";
import * as z from "zod";
import { type Json, objectsIn, textIn } from "../wire/wire-format.ts";

export type Encoding = "json" | "protobuf";
export const CONTENT_TYPES: Record<Encoding, string> = { json: "application/json", protobuf: "application/x-protobuf" };

export interface Span {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  kind?: number;
  /** In ms since 1970. */
  start: number;
  end: number;
  attributes: Json;
  /** Set if it failed. */
  error?: string;
  /** The attributes of the process that made it. */
  resource: Json;
}

/** The fields of opentelemetry-proto's ExportTraceServiceRequest that Coppice uses. */
const REQUEST = protobuf
  .parse(`syntax = "proto3";
    message Request { repeated ResourceSpans resource_spans = 1; }
    message ResourceSpans { Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
    message Resource { repeated KeyValue attributes = 1; }
    message ScopeSpans { Scope scope = 1; repeated Span spans = 2; }
    message Scope { string name = 1; }
    message Span {
      bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5; int32 kind = 6;
      fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8;
      repeated KeyValue attributes = 9; repeated Event events = 11; Status status = 15;
    }
    message Event { string name = 2; repeated KeyValue attributes = 3; }
    message Status { string message = 2; int32 code = 3; }
    message KeyValue { string key = 1; AnyValue value = 2; }
    message AnyValue {
      oneof value {
        string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4;
        ArrayValue array_value = 5; KeyValueList kvlist_value = 6;
      }
    }
    message ArrayValue { repeated AnyValue values = 1; }
    message KeyValueList { repeated KeyValue values = 1; }
    message Refusal { string message = 2; }`)
  .root.lookupType("Request");

const STATUS_ERROR = 2;
const MOST_VALUES = 2_000_000;
/** In protobuf, two bytes make an object. A span with its attributes has about a hundred fields. */
const MOST_FIELDS = 1_000_000;

const id = (bytes: number): z.ZodType<string> =>
  z.union([z.string(), z.instanceof(Uint8Array).transform((given) => Buffer.from(given).toString("hex"))]).pipe(
    z
      .string()
      .regex(RegExp(`^[0-9a-f]{${2 * bytes}}$`, "i"), `must be ${2 * bytes} hex digits`)
      .toLowerCase(),
  );
const time = z.coerce
  .number()
  .min(0)
  .max(2 ** 64)
  .default(0)
  .transform((nanoseconds) => Math.round(nanoseconds / 1e6));
const attributes = z.unknown().optional().transform(attributesOf);

/** Its items are checked one by one, since a report on each of a million would use up the memory. */
const list = z
  .custom<unknown[]>(Array.isArray, "must be a list")
  .nullish()
  .transform((items) => items ?? []);

const WireSpan = z.object({
  traceId: id(16),
  spanId: id(8),
  name: z.string().default(""),
  startTimeUnixNano: time,
  endTimeUnixNano: time,
  attributes,
  events: list,
  status: z.object({ code: z.unknown().optional(), message: z.string().nullish() }).nullish(),
});
const ResourceSpans = z.object({
  resource: z.object({ attributes }).nullish(),
  scopeSpans: list,
});
const ScopeSpans = z.object({ spans: list });
const Request = z.object({ resourceSpans: list });

function plainValueOf(value: unknown): unknown {
  if (!isObject(value)) return undefined;
  if (isObject(value.arrayValue)) return objectsIn(value.arrayValue.values).map(plainValueOf);
  if (isObject(value.kvlistValue)) return attributesOf(value.kvlistValue.values);
  const number = value.intValue ?? value.doubleValue;
  return number === undefined ? (value.stringValue ?? value.boolValue) : Number(number);
}

function attributesOf(list: unknown): Json {
  return Object.fromEntries(objectsIn(list).map(({ key, value }) => [textIn(key), plainValueOf(value)]));
}

class CountingReader extends protobuf.BufferReader {
  #fields = 0;

  override tag(): number {
    if (++this.#fields > MOST_FIELDS) throw new Error(`it holds more than ${MOST_FIELDS} fields`);
    return super.tag();
  }
}

function decode(given: Uint8Array, encoding: Encoding): unknown {
  const bytes = Buffer.from(given.buffer, given.byteOffset, given.length);
  if (hasTooManyValues(bytes.toString("latin1"), MOST_VALUES))
    throw new Error(`it holds more than ${MOST_VALUES} values`);
  if (encoding === "protobuf") return REQUEST.toObject(REQUEST.decode(new CountingReader(bytes)), { longs: String });
  return parseBoundedJson(new TextDecoder("utf-8", { fatal: true }).decode(bytes), MOST_VALUES);
}

function checked<Output>(schema: z.ZodType<Output>, value: unknown, list?: string): Output {
  const { data, error } = schema.safeParse(value);
  if (error) throw new Error(`${list ? `an item of ${list}: ` : ""}${describeProblems(error)}`);
  return data;
}

function spanOf(given: unknown, resource: Json): Span {
  const { startTimeUnixNano: start, endTimeUnixNano: end, status, events, ...span } = checked(WireSpan, given);
  const hasFailed = status?.code === STATUS_ERROR || status?.code === "STATUS_CODE_ERROR";
  const thrown = objectsIn(events)
    .map((event) => textIn(attributesOf(event.attributes)["exception.message"]))
    .find(Boolean);
  const reason = status?.message || thrown || textIn(span.attributes["error.type"]) || "The span failed.";
  return { ...span, start, end: Math.max(start, end), resource, error: hasFailed ? reason : undefined };
}

export function readSpans(bytes: Uint8Array, encoding: Encoding): Span[] {
  try {
    return checked(Request, decode(bytes, encoding)).resourceSpans.flatMap((given) => {
      const { resource, scopeSpans } = checked(ResourceSpans, given, "resourceSpans");
      const spans = scopeSpans.flatMap((scope) => checked(ScopeSpans, scope, "scopeSpans").spans);
      return spans.map((span) => spanOf(span, resource?.attributes ?? {}));
    });
  } catch (error) {
    throw new CoppiceError("invalid_request", `The body is no OTLP trace export in ${encoding}: ${messageOf(error)}`);
  }
}

function wireValueOf(value: unknown): Json {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(wireValueOf) } };
  if (typeof value !== "number") return { stringValue: String(value).toWellFormed() };
  return Number.isInteger(value) ? { intValue: value } : { doubleValue: value };
}

function wireAttributesOf(given: Json): Json[] {
  return Object.entries(given).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: wireValueOf(value) },
  );
}

/** The spans must be of one resource. */
export function writeSpans(spans: readonly Span[], encoding: Encoding): Uint8Array {
  const idOf = (hex: string | undefined): unknown => (hex && encoding === "protobuf" ? Buffer.from(hex, "hex") : hex);
  const written = spans.map((span) => ({
    traceId: idOf(span.traceId),
    spanId: idOf(span.spanId),
    parentSpanId: idOf(span.parentSpanId),
    name: span.name,
    kind: span.kind,
    startTimeUnixNano: `${Math.round(span.start)}000000`,
    endTimeUnixNano: `${Math.round(span.end)}000000`,
    attributes: wireAttributesOf(span.attributes),
    status: span.error === undefined ? {} : { code: STATUS_ERROR, message: span.error.toWellFormed() },
  }));
  const resource = { attributes: wireAttributesOf(spans[0]?.resource ?? {}) };
  const request = { resourceSpans: [{ resource, scopeSpans: [{ scope: { name: "coppice" }, spans: written }] }] };
  return encoding === "json"
    ? Buffer.from(JSON.stringify(request))
    : REQUEST.encode(REQUEST.fromObject(request)).finish();
}

/** A google.rpc.Status, with which OTLP refuses a request in protobuf. */
export function writeRefusal(message: string): Uint8Array {
  return REQUEST.root.lookupType("Refusal").encode({ message }).finish();
}

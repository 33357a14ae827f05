// An entry of its own, which loads with the first span that comes or goes.
export { conversationIdOf, interpret, type ModelSpan, type ToolSpan } from "./conventions.ts";
export { CONTENT_TYPES, type Encoding, readSpans, type Span, writeRefusal, writeSpans } from "./otlp.ts";
export { hexId, spansOfRun } from "./run-spans.ts";

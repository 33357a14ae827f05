// A separate entry point, which loads when the first span is received or sent.
export { conversationIdOf, interpret, type ModelSpan, type ToolSpan } from "./conventions.ts";
export { CONTENT_TYPES, type Encoding, readSpans, type Span, writeRefusal, writeSpans } from "./otlp.ts";
export { hexId, spansOfRun } from "./run-spans.ts";

// A separate entry point, which loads when the first span arrives, or if runs are to be exported.
export { CONTENT_TYPES, writeRefusal } from "@coppice/formats/otel";
export { type ExportSettings, TraceExporter } from "./exporter.ts";
export { TraceReceiver } from "./receiver.ts";

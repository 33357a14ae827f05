// An entry of its own, which loads with the first span that comes, or if runs are to be exported.
export { CONTENT_TYPES, writeRefusal } from "@coppice/formats/otel";
export { type ExportSettings, TraceExporter } from "./exporter.ts";
export { TraceReceiver } from "./receiver.ts";

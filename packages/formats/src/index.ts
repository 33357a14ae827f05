export { type Resumption, resumptionOf } from "./agui/interrupts.ts";
export { blocksOf, historyEntries } from "./agui/messages.ts";
export { Translator } from "./agui/translator.ts";
export type { Exported, ExportedRun } from "./exporter.ts";
export { type Conversation, type Format, Tally, type Unreadable } from "./imports/format.ts";
export { newRecords } from "./imports/new-records.ts";
export { repair, type SoundConversation } from "./imports/repair.ts";
export { isZstd, unpackZstd } from "./imports/zstd.ts";
export { exporters, recognise } from "./registry.ts";

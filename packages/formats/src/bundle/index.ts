export { isoTime } from "../imports/format.ts";
export { MemoryBudget } from "../imports/memory-budget.ts";
export { Adoption, refuseIfTooDeep } from "./adoption.ts";
export { damaged, LIMITS, reachOf, refuseOver, SOME_WORKSPACE } from "./layout.ts";
export { mapParts, quotesMemory, withoutPrivateParts } from "./private-parts.ts";
export { BundleReader, throwCause } from "./read.ts";
export { bundledRecord } from "./records.ts";
export { RequestUnpacker, requestPacker } from "./requests.ts";
export { type BundleContents, writeBundle } from "./write.ts";

import type { Format } from "./format.ts";

/** The formats that can be imported. The first to recognise a file reads it. */
export const FORMATS: Format[] = [];

export { hashesInLine } from "../json-lines.ts";
export { ObjectCatalog, type ObjectHold } from "./catalog.ts";

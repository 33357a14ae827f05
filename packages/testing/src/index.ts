export * from "./folder-contents.ts";
export * from "./model-server.ts";
export * from "./product.ts";
export * from "./sandbox.ts";
export * from "./wire-events.ts";

export * from "./model-server.ts";
export * from "./product.ts";
export * from "./sandbox.ts";

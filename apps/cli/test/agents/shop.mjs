// The task and tools of the example agent, for the same agent on other SDKs.
export const task = process.argv[2] ?? "Refund order 1042";
export const results = {
  look_up_order: '{"daysAgo":45}',
  read_policy: '{"refundWithinDays":30}',
  refund: "done",
};
export const names = Object.keys(results);
export const parameters = {
  type: "object",
  properties: { order: { type: "string" } },
  required: ["order"],
  additionalProperties: false,
};

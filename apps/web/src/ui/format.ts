import { counted, type Usage } from "@coppice/protocol";

export { counted as formatCount };

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(power && amount < 10 ? 1 : 0)} ${["B", "kB", "MB", "GB"][power]}`;
}

// Making a formatter takes far longer than using one, and lists format every row.
const timeOfDay = new Intl.DateTimeFormat([], { hour: "numeric", minute: "2-digit" });
const dayOfYear = new Intl.DateTimeFormat([], { month: "short", day: "numeric" });
const fullDate = new Intl.DateTimeFormat([], { year: "numeric", month: "short", day: "numeric" });

/** The time of day for today, else the date, with its year unless that is this one. */
export function formatMoment(timestamp: string): string {
  const date = new Date(timestamp);
  if (Number.isNaN(date.getTime())) return "";
  const now = new Date();
  if (date.toDateString() === now.toDateString()) return timeOfDay.format(date);
  return (date.getFullYear() === now.getFullYear() ? dayOfYear : fullDate).format(date);
}

const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
const smallAmount = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });

/** A small cost keeps its digits, so that it never reads as nothing. */
export function formatCost(cost: number | undefined): string {
  if (cost === undefined) return "cost unknown";
  return cost > 0 && cost < 0.1 ? `$${smallAmount.format(cost)}` : dollars.format(cost);
}

export function formatUsage({ input, output, cached, cost }: Usage): string {
  const ofThem = cached ? ` (${cached.toLocaleString("en")} cached)` : "";
  return `${input.toLocaleString("en")} in${ofThem}, ${output.toLocaleString("en")} out · ${formatCost(cost)}`;
}

export function formatShrinking(before: number, after: number | undefined): string {
  // An imported file may not say.
  if (!before) return "size unknown";
  if (after === undefined) return `from ${counted(before, "token")}`;
  return `${before.toLocaleString("en")} → ${counted(after, "token")}`;
}

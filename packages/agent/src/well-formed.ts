function hasHalfCharacter(value: unknown): boolean {
  if (typeof value === "string") return !value.isWellFormed();
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value)) return value.some(hasHalfCharacter);
  return Object.entries(value).some(([key, item]) => !key.isWellFormed() || hasHalfCharacter(item));
}

function mend(value: unknown): unknown {
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(mend);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toWellFormed(), mend(item)]));
}

/** Replaces every lone surrogate in plain data, since providers refuse a request that holds one. */
export function wellFormed<Data>(data: Data): Data {
  return hasHalfCharacter(data) ? (mend(data) as Data) : data;
}

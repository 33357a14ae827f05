/** The resource attribute by which a server knows its own spans when they come back to it. */
export const ORIGIN = "coppice.origin";

const GIB = 1024 ** 3;

export interface Limits {
  seconds: number;
  /** For the whole process. DuckDB is told half, since it does not count all that it takes. */
  memoryBytes: number;
  /** For each file that the process writes. */
  fileBytes: number;
}

export const LIMITS: Limits = { seconds: 60, memoryBytes: 2 * GIB, fileBytes: 2 * GIB };

import { folderOf } from "../system/paths.ts";
import type { Node } from "./objects.ts";
import type { Scan, ScanEntry } from "./scan/walk.ts";

export const MAX_FILE_BYTES = 100 * 2 ** 20;
/** Applies separately to the ignored files and to the others. */
export const MAX_TOTAL_BYTES = 2 ** 30;

export function isLarge(node: Node | undefined): boolean {
  return node?.kind === "file" && node.size > MAX_FILE_BYTES;
}

/** Files that are stored whatever their size, since they would otherwise be lost. */
export interface Exempt {
  paths?: string[];
  /** Like `paths`, for those between 100 MiB and 1 GiB. */
  uploads?: string[];
  /** Files changed after this time, judged by ctime, since `tar`, `wget` and `mv` keep an old modification time. */
  changedAfter?: number;
}

/** What is kept or left out as one: a file, or all of an outermost ignored folder. */
interface Part {
  entry: ScanEntry;
  bytes: number;
}

/** The parts that do not fit in, once the smaller ones have taken their room. */
function overflowOf(parts: Part[]): ScanEntry[] {
  if (parts.reduce((sum, { bytes }) => sum + bytes, 0) <= MAX_TOTAL_BYTES) return [];
  let room = MAX_TOTAL_BYTES;
  return parts
    .sort((a, b) => a.bytes - b.bytes)
    .flatMap(({ entry, bytes }) => {
      room -= bytes;
      return room < 0 ? entry : [];
    });
}

/** Moves what is too large to copy from a scan's entries to its `skipped`, so that the rest still gets checkpoints. */
export function withinSizeLimits(scan: Scan, { paths = [], uploads = [], changedAfter = Infinity }: Exempt = {}): Scan {
  const [exempt, uploaded] = [new Set(paths), new Set(uploads)];
  const isExempt = ({ path, size, ctimeMs }: ScanEntry): boolean =>
    ctimeMs > changedAfter ||
    exempt.has(path) ||
    (size > MAX_FILE_BYTES && size <= MAX_TOTAL_BYTES && uploaded.has(path));
  const tooLarge = new Set<ScanEntry>();
  const [plain, ignored]: [Part[], Part[]] = [[], []];
  const partOfFolder = new Map<string, Part>();
  for (const entry of scan.entries) {
    const isCounted = entry.kind === "file" && !isExempt(entry);
    if (isCounted && entry.size > MAX_FILE_BYTES) tooLarge.add(entry);
    const bytes = isCounted && entry.size <= MAX_FILE_BYTES ? entry.size : 0;
    const outer = entry.ignored && partOfFolder.get(folderOf(entry.path));
    const part = outer || { entry, bytes: 0 };
    part.bytes += bytes;
    if (!outer) (entry.ignored ? ignored : plain).push(part);
    if (entry.ignored && entry.kind === "folder") partOfFolder.set(entry.path, part);
  }
  for (const entry of [...overflowOf(plain), ...overflowOf(ignored)]) tooLarge.add(entry);
  if (!tooLarge.size) return scan;

  const isInFolderLeftOut = (path: string): boolean => {
    const outer = partOfFolder.get(folderOf(path));
    return !!outer && tooLarge.has(outer.entry);
  };
  const skipped = [...tooLarge].map(({ path, ignored }) => ({ path, cause: "too_large" as const, ignored }));
  return {
    ...scan,
    entries: scan.entries.filter((entry) => !tooLarge.has(entry) && !isInFolderLeftOut(entry.path)),
    skipped: [...scan.skipped, ...skipped].filter(({ path }) => !isInFolderLeftOut(path)),
  };
}

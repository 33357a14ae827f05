/** What a tool says in place of a result, or after one that it cut short. */
const NOTE = /^\[.*\.\]$/;

export function notesIn(result: string): string[] {
  return result.split("\n").filter((line) => NOTE.test(line));
}

export function pathsIn(listing: string): string[] {
  return listing.split("\n").filter((line) => line && !NOTE.test(line));
}

export function matchesIn(found: string): string[] {
  return found.split("\n").filter((line) => /^.+?:\d+: /.test(line));
}

/** The rows of a query's result, without its header. */
export function rowsIn(result: string): string[][] {
  const lines = result.split("\n").filter((line) => !NOTE.test(line));
  const textOf = (cell: string): string => (cell.startsWith('"') ? String(JSON.parse(cell)) : cell);
  return lines.slice(1).map((line) => line.split("\t").map(textOf));
}

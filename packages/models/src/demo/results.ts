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

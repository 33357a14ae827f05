import type { Folder } from "@coppice/machine";

export type MayExist = (path: string) => boolean;

/** Every run looks for paths that are mostly not there. One listing of the root rules those out. */
export async function lookAtRoot(workspace: Folder | undefined): Promise<MayExist> {
  const listing = workspace?.resolveExactly(".", "read").then((root) => root.list());
  const names = new Set((await listing?.catch(() => []))?.map(({ name }) => name.toLowerCase()));
  return (path) => names.has(path.toLowerCase().split("/")[0] ?? "");
}

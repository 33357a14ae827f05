import { useServerInfo } from "../data/server-queries.ts";
import { useSettings } from "../data/settings.ts";

interface NextModel {
  name: string | undefined;
  /** It was chosen, and no run on this path has used it yet. */
  isPending: boolean;
}

export function useNextModel(): NextModel {
  const { form, unused } = useSettings();
  const info = useServerInfo();
  return { name: form.model?.trim() || info?.model, isPending: unused.includes("model") };
}

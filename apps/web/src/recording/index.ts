import { useIsRecording } from "../data/recording.ts";
import { lazyModule } from "../ui/lazy-module.ts";

const useParts = lazyModule(() => import("./parts.ts"));

/** What only a recording shows. Undefined in any other session, which never loads it. */
export function useRecordingParts(): ReturnType<typeof useParts> {
  const isRecording = useIsRecording();
  const parts = useParts(isRecording);
  return isRecording ? parts : undefined;
}

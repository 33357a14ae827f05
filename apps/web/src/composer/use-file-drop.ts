import { useEffect, useEffectEvent, useState } from "react";

/** Takes files dropped anywhere on the page, where the browser would open them in its place. True while some hover. */
export function useFileDrop(onFiles: (files: File[]) => void): boolean {
  const [isOver, setIsOver] = useState(false);
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return setIsOver(false);
    event.preventDefault();
    setIsOver(event.type === "dragover");
    if (event.type === "drop") onFiles([...event.dataTransfer.files]);
  });
  useEffect(() => {
    const unmounted = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, (event) => onDrag(event), { signal: unmounted.signal });
    }
    return () => unmounted.abort();
  }, []);
  return isOver;
}

import { type DOMAttributes, type DragEvent, useState } from "react";

type DropZone = DOMAttributes<HTMLElement> & { "data-dropping": boolean };

/** Props for an element that keeps the files dropped on it from the message box, which takes all others. */
export function useDropZone(onFiles: (files: File[]) => void): DropZone {
  const [isOver, setIsOver] = useState(false);
  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setIsOver(event.type === "dragover");
    if (event.type === "drop") onFiles([...event.dataTransfer.files]);
  }
  return { onDragOver: onDrag, onDragLeave: onDrag, onDrop: onDrag, "data-dropping": isOver };
}

import { Paperclip } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { useCommand } from "../data/commands.ts";
import { IconButton } from "../ui/button.tsx";
import { FileInput } from "../ui/file-input.tsx";

export function AttachButton({ onFiles }: { onFiles(files: File[]): void }): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  const pick = (): void => picker.current?.click();
  useCommand({ id: "composer.attach", title: "Attach files", run: pick });
  return (
    <>
      <IconButton label="Attach files" icon={Paperclip} onClick={pick} />
      <FileInput ref={picker} onFiles={onFiles} />
    </>
  );
}

import type { ReactElement, Ref } from "react";

interface FileInputProps {
  /** A button of the caller's opens the picker by clicking it. */
  ref: Ref<HTMLInputElement>;
  onFiles(files: File[]): void;
}

export function FileInput({ ref, onFiles }: FileInputProps): ReactElement {
  return (
    <input
      ref={ref}
      type="file"
      multiple
      hidden
      onChange={({ target }) => {
        onFiles([...(target.files ?? [])]);
        // Or picking the same file again would be no change.
        target.value = "";
      }}
    />
  );
}

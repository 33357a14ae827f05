import { create } from "zustand";

const useToggled = create<Record<string, boolean>>(() => ({}));

/** Whether a thing is unfolded. It is kept outside the row, which is unmounted when it scrolls out of view. */
export function useDisclosure(key: string): [isOpen: boolean, toggle: () => void] {
  const isOpen = useToggled((toggled) => toggled[key] ?? false);
  return [isOpen, () => useToggled.setState({ [key]: !isOpen })];
}

/** Every key that is unfolded, for a list whose rows depend on them. */
export function useDisclosures(): Readonly<Record<string, boolean>> {
  return useToggled();
}

export function disclose(key: string): void {
  useToggled.setState({ [key]: true });
}

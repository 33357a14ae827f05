import { create } from "zustand";

/** The latest failure that has no place of its own on the page. */
export const useToast = create<{ toast?: { message: string } }>(() => ({}));

export function showToast(message: string): void {
  useToast.setState({ toast: { message } });
}

export function dismissToast(): void {
  useToast.setState({ toast: undefined });
}

import type { KeyboardEvent } from "react";

/** Safari ends a composition before the key that ends it, which then has only this code to show for it. */
const IME_KEY_CODE = 229;

/** The key is meant for an input method. */
export function isComposing({ keyCode, nativeEvent }: KeyboardEvent): boolean {
  return nativeEvent.isComposing || keyCode === IME_KEY_CODE;
}

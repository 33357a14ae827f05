export const FLOATING_GAPS = { sideOffset: 4, collisionPadding: 8 };

/** Where a menu or popover is drawn. While a modal dialog is open, everything outside it is inert. */
export function floatingContainer(): Element {
  return document.querySelector("dialog:modal") ?? document.body;
}

import { useEffect, useRef } from "react";
import { useSelection } from "../data/navigation.ts";

/**
 * Calls `reveal` for the node at which the user last pointed or which the chat shows, whichever changed last.
 * A new `listing` has the shown node in another place.
 * It is called again after each drawing until it succeeds, since the node's row may not be there yet.
 */
export function useReveal(
  shownId: string | null | undefined,
  listing: unknown,
  reveal: (id: string, isPointedAt: boolean) => boolean,
): void {
  const selection = useSelection();
  const wanted = useRef<{ id: string; isPointedAt: boolean }>(undefined);
  useEffect(() => {
    if (shownId) wanted.current = { id: shownId, isPointedAt: false };
  }, [shownId, listing]);
  useEffect(() => {
    if (selection?.entryId && selection.from !== "tree") wanted.current = { id: selection.entryId, isPointedAt: true };
  }, [selection]);
  useEffect(() => {
    if (wanted.current && reveal(wanted.current.id, wanted.current.isPointedAt)) wanted.current = undefined;
  });
}

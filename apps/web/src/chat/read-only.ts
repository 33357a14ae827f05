import { createContext } from "react";

/** Under it, rows offer no actions and take no part in the selection. */
export const ReadOnlyContext = createContext(false);

import { create } from "zustand";

export interface RequestRef {
  runId: string;
  requestId: string;
}

export const useInspection = create<{ request?: RequestRef }>(() => ({}));

/** Opens the inspector on a request of the path shown, or closes it. */
export function inspect(request: RequestRef | undefined): void {
  useInspection.setState({ request });
}

import { useEffect } from "react";
import { create } from "zustand";

/**
 * Makes a hook that loads a heavy module when it is first wanted, and gives undefined until then.
 * Unlike `lazy`, a failed load leaves the caller's plain rendering in place.
 */
export function lazyModule<Module>(load: () => Promise<Module>): (isWanted?: boolean) => Module | undefined {
  const useLoaded = create<{ module?: Module }>(() => ({}));
  return function useModule(isWanted = true) {
    const module = useLoaded((loaded) => loaded.module);
    useEffect(() => {
      if (!isWanted || module) return;
      // Asking for a chunk and its imports takes milliseconds, and the render that wants it may be a long one.
      setTimeout(() => load().then((module) => useLoaded.setState({ module }), console.warn));
    }, [isWanted, module]);
    return module;
  };
}

import fc from "fast-check";

// A fixed seed keeps every run the same. Set SEED to explore other cases.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 4317) });

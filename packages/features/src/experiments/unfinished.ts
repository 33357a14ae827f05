/** The documents that name the experiments which have no end. A starting server looks there, and opens no other. */
export const UNFINISHED_EXPERIMENTS = "unfinished-experiments";

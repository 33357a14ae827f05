import * as z from "zod";

// The page's security policy forbids eval, which zod would otherwise try as soon as a schema is made.
z.config({ jitless: true });

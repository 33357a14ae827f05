import { CoppiceError } from "@coppice/protocol";
import express, { type RequestHandler, Router } from "express";

/** Remote images are allowed because the page shows one only after a click. */
const CONTENT_POLICY = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob: https: http:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

const NOT_BUILT = "The page is not built. Run `npm run build`, or under `pnpm dev` open the first URL that it printed.";

const UNCHANGING = { immutable: true, maxAge: "1y", acceptRanges: false, redirect: false };

/** Sends the copy of an asset that the build compressed, if the browser accepts its encoding. */
function compressedAssets(folder: string, encoding: "br" | "gzip"): RequestHandler {
  const send = express.static(`${folder}/${encoding}/assets`, UNCHANGING);
  return (request, response, next) => {
    response.vary("Accept-Encoding");
    if (!request.acceptsEncodings(encoding)) return next();
    send(request, response.set("Content-Encoding", encoding), (error) => {
      if (!response.headersSent) response.removeHeader("Content-Encoding");
      next(error);
    });
  };
}

/** The built page. Every path that is no file gives `index.html`, which finds its own way from the URL. */
export function pageRouter(folder: string): Router {
  const router = Router();
  router.use((_request, response, next) => {
    response.set({ "Content-Security-Policy": CONTENT_POLICY, "Referrer-Policy": "same-origin" });
    next();
  });
  router.use(
    "/assets",
    compressedAssets(folder, "br"),
    compressedAssets(folder, "gzip"),
    express.static(`${folder}/assets`, UNCHANGING),
    () => {
      throw new CoppiceError("not_found", "There is no such file. Reload the page.");
    },
  );
  router.use(express.static(folder, { index: false, acceptRanges: false }));
  router.get("/{*path}", (_request, response, next) => {
    response.set("Cache-Control", "no-cache").sendFile("index.html", { root: folder, acceptRanges: false }, (error) => {
      if (error && !response.headersSent) next(new CoppiceError("not_found", NOT_BUILT));
    });
  });
  router.use((request) => {
    throw new CoppiceError("not_found", `There is nothing to ${request.method} here. The API is under /api.`);
  });
  return router;
}

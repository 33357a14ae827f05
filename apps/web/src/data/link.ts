/** The token of the shared link that this page was opened by. It stays in the fragment, which no server is sent. */
export const LINK_TOKEN = /^#(cps_\w*)/.exec(location.hash)?.[1];

/** Whoever opens a link only reads, even if they are signed in. */
export const IS_READER = LINK_TOKEN !== undefined;

/**
 * The API's path for a shared link's page. The login cookie is not accepted there, and the link's cookie nowhere else.
 */
export const LINK_API = LINK_TOKEN ? `/api/shared/${LINK_TOKEN.split("_")[1] || "none"}` : "";

// biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
if (LINK_TOKEN) document.cookie = `coppice_share=${LINK_TOKEN}; path=${LINK_API}; samesite=strict`;

// Pasting a link while its session is open changes only the fragment, so reload by hand.
addEventListener("hashchange", () => (IS_READER || location.hash.startsWith("#cps_")) && location.reload());

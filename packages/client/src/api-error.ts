/** A request that did not succeed. `status` is 0, and `code` is "unreachable", when no answer came. */
export class ApiError extends Error {
  override readonly name = "ApiError";

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  /** The server, or the proxy before it, may answer if asked again. */
  get isPassing(): boolean {
    return this.status === 0 || (this.status >= 502 && this.code !== "provider_error");
  }
}

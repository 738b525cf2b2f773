// Each class spells its own name, since a minifier renames classes.

export class AgoError extends Error {
  override name = "AgoError";

  constructor(
    message: string,
    public code: string,
    public statusCode?: number,
  ) {
    super(message);
  }
}

/** A server refused a request, or its answer could not be read. */
export class AgoApiError extends AgoError {
  override name = "AgoApiError";

  constructor(
    message: string,
    code: string,
    statusCode: number,
    public type: string,
    public param?: string,
    public docUrl?: string,
  ) {
    super(message, code, statusCode);
  }
}

export class AgoNetworkError extends AgoError {
  override name = "AgoNetworkError";

  constructor(
    message: string,
    public originalError?: Error,
  ) {
    super(message, "network_error");
  }
}

export class AgoStreamError extends AgoError {
  override name = "AgoStreamError";

  constructor(message: string, code = "stream_error") {
    super(message, code);
  }
}

export class AgoFunctionError extends AgoError {
  override name = "AgoFunctionError";

  constructor(
    message: string,
    public functionName: string,
    public originalError?: Error,
  ) {
    super(message, "function_error");
  }
}

/** `sago_core::error::Error` as JSON. */
interface Failure {
  class: "Usage" | "Api" | "Network" | "Stream";
  code: string;
  message: string;
  status: number | null;
  detail: { type: string; param?: string; doc_url?: string } | null;
}

/** @internal The wasm calls this. */
export function errorFrom({ class: kind, code, message, status, detail }: Failure, cause?: Error): AgoError {
  switch (kind) {
    case "Api":
      return new AgoApiError(message, code, status ?? 0, detail?.type || "api_error", detail?.param, detail?.doc_url);
    case "Network":
      return new AgoNetworkError(message, cause);
    case "Stream":
      return new AgoStreamError(message, code);
    case "Usage":
      return new AgoError(message, code);
  }
}

/** @internal What was thrown, in words. Anything can be thrown, even what cannot be printed. */
export function describe(thrown: unknown): string {
  try {
    return String((thrown as Error | undefined)?.message ?? thrown);
  } catch {
    return "unknown error";
  }
}

import type { statuses } from "./generated/abi.js";

export type ErrorCode = Exclude<(typeof statuses)[number], "ok">;

/** What every call throws for bad input. The message reads "field: cause", or just the cause. */
export class FixstepError extends Error {
  override readonly name = "FixstepError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** @internal */
export function refuse(field: string, wanted: string, value: unknown): never {
  throw new FixstepError("invalid_value", `${field}: must be ${wanted}, not ${describe(value)}`);
}

/** @internal */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return `an array of ${value.length}`;
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

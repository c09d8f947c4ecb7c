// Parsers for the values of options.
import { InvalidArgumentError } from "commander";
import { DURATION_ADVICE, durationMs } from "../functions/duration.ts";

/** In milliseconds. */
export function parseDuration(text: string): number {
  const ms = durationMs(text);
  if (ms === undefined) throw new InvalidArgumentError(DURATION_ADVICE);
  return ms;
}

/** It takes `50,000` and `50_000` too. */
export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const digits = text.trim().replace(/[_,](?=\d{3})/g, "");
    if (/^\d+$/.test(digits) && Number(digits) >= min && Number(digits) <= max) return Number(digits);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

export const parsePort = wholeNumber(0, 65_535);

/** For an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

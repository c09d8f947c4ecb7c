// Parsers for the values of options.
import { InvalidArgumentError } from "commander";

const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const DURATION =
  /^(\d{1,5}(?:\.\d+)?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?|rs?)?|d(?:ays?)?|w(?:eeks?)?)$/;

/** Milliseconds, from an option such as `30m` or `7 days`. */
export function parseDuration(text: string): number {
  const [, amount, unit = ""] = DURATION.exec(text.trim().toLowerCase()) ?? [];
  const ms = Number(amount) * (UNIT_MS[unit.charAt(0)] ?? 0);
  if (ms > 0) return Math.ceil(ms);
  throw new InvalidArgumentError("Write a length of time such as 90s, 30m, 8h, 7d or 2w.");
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

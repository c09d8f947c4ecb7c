const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const DURATION =
  /^(\d{1,5}(?:\.\d+)?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?|rs?)?|d(?:ays?)?|w(?:eeks?)?)$/;

export const DURATION_ADVICE = "Write a length of time such as 90s, 30m, 8h, 7d or 2w.";

/** Milliseconds, from a text such as `30m` or `7 days`. Undefined for any other text. */
export function durationMs(text: string): number | undefined {
  const [, amount, unit = ""] = DURATION.exec(text.trim().toLowerCase()) ?? [];
  return Math.ceil(Number(amount) * (UNIT_MS[unit.charAt(0)] ?? 0)) || undefined;
}

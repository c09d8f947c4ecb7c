// The build adds calls to these, so that an expression means what it does in TypeScript
// (host/authoring/build/compile/habits.ts).

const MONTHS: string = "JanFebMarAprMayJunJulAugSepOctNovDec";

/** For the left side of `||`. @global */
export function __emptyAsNull(text: string | null): string | null {
  return text !== null && text.length > 0 ? text : null;
}

/**
 * For `Date.parse`, which reads only ISO 8601. Converts a date of HTTP or mail: "Tue, 15 Nov 1994 08:12:31 GMT".
 * @global
 */
export function __isoDate(text: string): string {
  const words = text
    .substring(text.indexOf(",") === 3 ? 4 : 0)
    .split(" ")
    .filter((word) => word.length > 0);
  if (words.length === 1) return words[0];
  if (words.length === 2 && words[0].includes("-")) return words.join("T");
  const month = words.length >= 5 && words[1].length === 3 ? MONTHS.indexOf(words[1]) : -1;
  if (month % 3 !== 0 || words[2].length !== 4) throw new RangeError("Invalid Date");
  return `${words[2]}-${month / 3 + 1}-${words[0]}T${words[3]}${isoOffset(words[4])}`;
}

function isoOffset(zone: string): string {
  if (zone === "GMT" || zone === "UT" || zone === "UTC") return "Z";
  if (zone.length !== 5 || !"+-".includes(zone.charAt(0))) throw new RangeError("Invalid Date");
  return `${zone.substring(0, 3)}:${zone.substring(3)}`;
}

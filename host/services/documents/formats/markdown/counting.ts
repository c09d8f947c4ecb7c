const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };

/** A list item's number in the style of `sample`, which is one of 1, 01, a, A, i and I. */
export function spell(count: number, sample: string | undefined): string {
  if (sample === "01") return String(count).padStart(2, "0");
  if (!(count >= 1 && count < 4000) || !sample || !/^[ai]$/i.test(sample)) return String(count);
  const spelled = /i/i.test(sample) ? roman(count) : letters(count);
  return /[AI]/.test(sample) ? spelled.toUpperCase() : spelled;
}

/** What starts a list item. `depth` counts from 0. */
export function listMarker(depth: number, label: string = "-"): string {
  return `${"  ".repeat(Math.min(Math.max(depth, 0), 9))}${label} `;
}

/** After z come aa, bb and cc. */
function letters(count: number): string {
  return String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
}

function roman(count: number): string {
  let left = count;
  let spelled = "";
  for (const [signs, value] of Object.entries(ROMAN)) {
    spelled += signs.repeat(Math.floor(left / value));
    left %= value;
  }
  return spelled;
}

// Builds the requests of a batch, whose kinds have too many shapes for a class each.
import { invalidParameters, Json, parse, stringify } from "toolcell/guest/sdk";

/** A JSON object. A null value is left out. */
export class Members {
  private written: string[] = [];

  text(name: string, value: string | null): Members {
    return value !== null ? this.raw(name, stringify(value)) : this;
  }

  number(name: string, value: i32): Members {
    return this.raw(name, stringify(value));
  }

  flag(name: string, value: bool): Members {
    return this.raw(name, value ? "true" : "false");
  }

  object(name: string, value: Members): Members {
    return this.raw(name, value.toString());
  }

  /** `json` must be valid JSON. */
  raw(name: string, json: string): Members {
    this.written.push(`"${name}":${json}`);
    return this;
  }

  toString(): string {
    return `{${this.written.join(",")}}`;
  }
}

export function members(): Members {
  return new Members();
}

export class Batch {
  private requests: string[] = [];

  add(kind: string, request: Members): void {
    this.requests.push(members().object(kind, request).toString());
  }

  get isEmpty(): bool {
    return this.requests.length === 0;
  }

  get json(): Json {
    return parse<Json>(`[${this.requests.join(",")}]`);
  }
}

/** `#rrggbb`, as `{ rgbColor }`. */
export function colorOf(hex: string): Members {
  if (hex.length !== 7) throw invalidParameters("Give a color as #rrggbb.");
  const rgb = members().raw("red", share(hex, 1)).raw("green", share(hex, 3)).raw("blue", share(hex, 5));
  return members().object("rgbColor", rgb);
}

function share(hex: string, at: i32): string {
  return stringify(<f64>(digit(hex.charCodeAt(at)) * 16 + digit(hex.charCodeAt(at + 1))) / 255);
}

function digit(code: i32): i32 {
  return code <= 0x39 ? code - 0x30 : (code | 0x20) - 0x57;
}

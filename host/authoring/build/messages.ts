export const JSON_TYPES: string =
  "string, bool, i32, u32, i64, f64, Text, Json, Box, an array, a Map of strings, or a class whose members are those";

/**
 * Messages of the compiler that would mislead, or leave a TypeScript programmer with no way on.
 * Each pattern is tried on the message, a newline, and the line that it is about.
 */
const REWORDED: [RegExp, string][] = [
  [/^Property 'raise' does not/, "Throw a Failure, or a new Error."],
  [
    /^Type argument expected.*\n.*\.(map|reduce|reduceRight)\(/,
    "Say what the callback returns, as in tags.map<string>((tag) => tag.name).",
  ],
  [/^Type argument expected/, "The type of an argument is not known. Is a name in it misspelt?"],
  [
    /^Conversion from type 'f64' to '[iu]\d+'.*\n.*\d \/ \d/,
    "This quotient has a fraction, where an integer is expected. Keep it in an f64, or cast it: <i32>(7 / 2).",
  ],
  [
    /^Conversion from type 'i64' to 'i32'.*\n.* \* /,
    "This product may not fit an i32. Use i64, or cast it with <i32>(…).",
  ],
  [/^Optional properties are not supported/, "Write an optional member as `name: string | null = null`."],
  [
    /^Not implemented: union types/,
    "The only union is `T | null`. For a choice of strings use the tag @enum, and of types a class with @union.",
  ],
  [/^Not implemented: Iterators/, "There is no for…of. Loop over an index."],
  [
    /^Not implemented: Exceptions/,
    "There is no try. To look at a failure, use a route's fetch() or a service's attempt().",
  ],
  [/^Not implemented: Closures/, "A callback cannot use the locals around it. Write a loop."],
  [/^Cannot find name 'JSON'/, "There is no JSON. The SDK has parse<T>(text) and stringify(value)."],
  [
    /^Identifier expected\.\n.*\b(class|default|delete|export|for|function|import|in|new|of|private|public|return):/,
    "Put quotes around a name that is a keyword.",
  ],
  [
    /^Identifier expected\.\n.*[{,]\s*\d+\s*:|^Identifier expected\.\n\d+\s*:/,
    'Put quotes around a name that is a number, as in { "403": … }.',
  ],
  [/^File '~lib\/toolcell/, 'A tool imports from "toolcell/guest/sdk".'],
  [/ expected\.\n.*\b(async|await)\s/, "There is no async or await. send() waits for its reply."],
  [/ expected\.\n.*\?[.?]/, "There is no ?. or ??. Copy the value to a const, and test that."],
];

export function reworded(message: string, line: string): string {
  return REWORDED.find(([pattern]) => pattern.test(`${message}\n${line}`))?.[1] ?? message;
}

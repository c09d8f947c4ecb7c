// Draws the lines of a preview. They reach the page only as text nodes, and their kind decides only how they look.
import type { VNode } from "preact";

interface Block {
  readonly kind: "headline" | "warning" | "diff" | "footer" | "detail";
  readonly lines: string[];
}

/** Names the account, and says whether it can be undone. What comes before it is the gist, and the rest is detail. */
const FOOTER = /^(As |For the user )|^(Can|Cannot|[\d,]+ of [\d,]+ calls cannot) be undone\.$/;

export function footerOf(text: string): string | undefined {
  return text.split("\n").find((line) => FOOTER.test(line));
}

export function PreviewLines({ lines }: { lines: readonly string[] }): VNode {
  return <div class="preview">{blocksOf(lines).map(draw)}</div>;
}

function blocksOf(lines: readonly string[]): Block[] {
  const footer = lines.findIndex((line) => FOOTER.test(line));
  const kindOf = (line: string, at: number): Block["kind"] => {
    if (line.startsWith("! ")) return "warning";
    if (/^[-+] /.test(line)) return "diff";
    if (at === footer) return "footer";
    return line.startsWith(" ") || (at > footer && footer >= 0) ? "detail" : "headline";
  };
  const blocks: Block[] = [];
  for (const [at, line] of lines.entries()) {
    const [kind, last] = [kindOf(line, at), blocks.at(-1)];
    if (last?.kind === kind) last.lines.push(line);
    else blocks.push({ kind, lines: [line] });
  }
  return blocks;
}

function draw({ kind, lines }: Block): VNode {
  if (kind === "diff") {
    return <div class="diff">{lines.map((line, at) => drawChange(line, partnerOf(lines, at)))}</div>;
  }
  if (kind === "warning") {
    return (
      <ul class="warnings" aria-label="Warnings">
        {lines.map((line) => (
          <li>{line.slice(2)}</li>
        ))}
      </ul>
    );
  }
  if (kind === "footer") {
    const [start, lasting] = lines.join().split(/(?=(?:Cannot|\b(?<!,)[\d,]+ of [\d,]+ calls cannot) be undone\.$)/);
    return (
      <p class="footer">
        {start}
        <strong>{lasting}</strong>
      </p>
    );
  }
  return (
    <div class={kind}>
      {lines.map((line) => (
        <p class={line.startsWith(" ") ? "indented" : ""}>{line.trimStart()}</p>
      ))}
    </div>
  );
}

/** The line on the other side of the diff, where exactly one line replaces one. */
function partnerOf(lines: readonly string[], at: number): string | undefined {
  const first = lines[at]?.startsWith("-") ? at : at - 1;
  const signs = [-1, 0, 1, 2].map((step) => lines[first + step]?.[0] ?? " ").join("");
  return /^[^-]-\+[^+]$/.test(signs) ? lines[first === at ? at + 1 : first] : undefined;
}

/** Marks the words that lie between the start and the end that a line shares with its partner. */
function drawChange(line: string, partner: string | undefined): VNode {
  const Side = line.startsWith("+") ? "ins" : "del";
  if (partner === undefined) return <Side>{line}</Side>;
  const [words, others] = [line.split(/(?= )/), partner.split(/(?= )/)];
  const most = Math.min(words.length, others.length);
  let [start, end] = [1, 0];
  while (start < most && words[start] === others[start]) start++;
  while (start + end < most && words.at(-1 - end) === others.at(-1 - end)) end++;
  const changed = words.slice(start, words.length - end).join("");
  return (
    <Side>
      {words.slice(0, start).join("") + changed.slice(0, 1)}
      <mark>{changed.slice(1)}</mark>
      {words.slice(words.length - end).join("")}
    </Side>
  );
}

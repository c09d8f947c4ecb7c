// The review page as one HTML document. It holds nothing about any user.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { shippedPath } from "../../node/paths.ts";

export interface PageDocument {
  readonly html: string;
  /** Its Content-Security-Policy: only this script and this style, no markup from strings, and no frame around it. */
  readonly policy: string;
}

export function pageDocument(): PageDocument {
  const read = (name: string): string => readFileSync(shippedPath("dist", "review", name), "utf8");
  const [script, style] = [read("main.js"), read("style.css")];
  const policy = [
    "default-src 'none'",
    `script-src ${hashSource(script)}`,
    `style-src ${hashSource(style)}`,
    "connect-src 'self'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join("; ");
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Toolcell</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<script>${script}</script>
`;
  return { html, policy };
}

function hashSource(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

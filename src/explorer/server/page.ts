import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { ownFile } from '../../node/package.ts';
import type { Payload } from '../payload.ts';

/** Marks a page as exported, so that a later export may overwrite it. */
export const SIGNATURE = '<meta name="generator" content="performative explore">';

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="8" cy="8" r="5.5" fill="none" stroke="#0b7fc7" stroke-width="2.5"/><circle cx="12" cy="4" r="3" fill="#e06c00"/></svg>`;

const hashOf = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** Puts a payload into the app, making one HTML file that needs nothing else. */
export function renderPage(payload: Payload): string {
  const [script, style] = ['script.js', 'style.css'].map((name) => readFileSync(ownFile(`page/${name}`), 'utf8'));
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; worker-src blob:; img-src data:; connect-src 'self'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${SIGNATURE}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>performative</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${style}</style>
</head>
<body>
<noscript>The explorer runs its simulations in JavaScript.</noscript>
<script id="payload" type="application/json">${JSON.stringify(payload).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}

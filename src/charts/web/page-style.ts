export const PAGE_STYLE = `
:root {
  color-scheme: light dark;
  --text: #1c2127; --dim: #59636e; --paper: #fff; --panel: #f4f6f8; --rule: #d8dee4;
  --green: #00714f; --red: #b92b1c; --yellow: #875c00;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --text: #e4e8ec; --dim: #9aa5b1; --paper: #14171b; --panel: #1e2329; --rule: #333b44;
    --green: #4fd1a1; --red: #ff8a7a; --yellow: #e8c15a;
  }
}
body { margin: 0; background: var(--paper); color: var(--text); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 60rem; margin: auto; padding: 2rem 1rem 3rem; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 1.9rem; line-height: 1.2; }
header p { margin: 0.3rem 0 1.5rem; color: var(--dim); font-size: 1.1rem; }
h2 { margin: 2.2rem 0 0.5rem; font-size: 1.1rem; break-after: avoid; }
h2 small { display: block; }
small { color: var(--dim); font-size: 0.85rem; font-weight: 400; }
p { margin: 0.5rem 0; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 22rem), 1fr)); gap: 1.5rem 2.5rem; margin: 1rem 0; }
figure { max-width: 36rem; margin: 0; break-inside: avoid; }
svg { display: block; width: 100%; height: auto; overflow: visible; }
.table { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
tr { border-bottom: 1px solid var(--rule); }
th, td { padding: 0.35rem min(1.5rem, 2.5vw) 0.35rem 0; text-align: left; vertical-align: baseline; }
th { color: var(--dim); font-size: 0.85rem; font-weight: 500; }
pre { margin: 0.5rem 0; padding: 0.7rem 0.9rem; border-radius: 6px; background: var(--panel); white-space: pre-wrap; }
pre, kbd { font: 0.83rem/1.6 ui-monospace, monospace; }
kbd { user-select: all; }
@media (min-width: 52rem) {
  pre:has(+ .figures) { float: left; width: 46%; box-sizing: border-box; }
  pre + .figures { margin: 0.5rem 0 0 50%; }
  h2, footer { clear: both; }
}
@media (max-width: 30rem) { table { font-size: 0.85rem; } }
footer { margin-top: 3rem; border-top: 1px solid var(--rule); }
.bold { font-weight: 600; }
.dim { color: var(--dim); }
.green, .red, .yellow { font-weight: 600; }
.green { color: var(--green); }
.red { color: var(--red); }
.yellow { color: var(--yellow); }
`;

import { Markup } from "../markup";

export const STYLE = new Markup(`
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --line: #e2e5ea; --text: #191d24; --muted: #5b6472; --faint: #c3c9d3;
  --accent: #3b5bdb; --band: #dbe2fb; --red: #c8232c; --red-soft: #fdeeee; --amber: #8f5a00; --amber-soft: #fdf4e1;
  --green: #19733f; --green-soft: #e8f6ed; --grey-soft: #eef0f4;
  --mono: ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #101216; --card: #181b21; --line: #2a2f38; --text: #e7eaef; --muted: #9aa3b2; --faint: #4a5260;
    --accent: #8ba2ff; --band: #2b3560; --red: #ff8585; --red-soft: #371c20; --amber: #f0bb5a; --amber-soft: #332914;
    --green: #66d191; --green-soft: #152d21; --grey-soft: #22262e;
  }
}
* { box-sizing: border-box; print-color-adjust: exact; }
body {
  max-width: 1080px; margin: 0 auto; padding: 32px 24px 56px; background: var(--page); color: var(--text);
  font: 14px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif; font-variant-numeric: tabular-nums;
}
h1, h2, h3, p, dl, dd, pre, ul { margin: 0; }
h2 { margin: 36px 0 12px; font-size: 16px; }
h3 { font-size: 14px; font-weight: 600; }
code, pre { font: 12.5px/1.5 var(--mono); overflow-wrap: anywhere; }
pre { padding: 14px 20px; white-space: pre-wrap; }
ul { padding: 14px 20px 14px 36px; overflow-wrap: anywhere; }
.muted, dt, th { color: var(--muted); }
.pass { --tone: var(--green); --soft: var(--green-soft); }
.fail, .violation { --tone: var(--red); --soft: var(--red-soft); }
.warn, .warning { --tone: var(--amber); --soft: var(--amber-soft); }
.inconclusive, .note { --tone: var(--muted); --soft: var(--grey-soft); }
.toned { color: var(--tone); }
.masthead { display: flex; justify-content: space-between; gap: 16px; margin-bottom: 14px; color: var(--muted); }
.masthead b { color: var(--text); }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; overflow: hidden; }
.card + .card { margin-top: 12px; }
.card > * + * { border-top: 1px solid var(--line); }
.verdict { display: flex; gap: 18px; align-items: center; padding: 24px; background: var(--soft); }
.verdict svg { flex: none; width: 48px; fill: none; stroke: var(--card); stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
.verdict circle { fill: var(--tone); stroke: none; }
h1 { color: var(--tone); font-size: 28px; line-height: 1.2; letter-spacing: -0.02em; }
.verdict p { font-size: 16px; overflow-wrap: anywhere; }
.figures { display: flex; flex-wrap: wrap; }
.figures div { flex: 1 1 100px; padding: 14px 24px; }
.figures div + div { border-left: 1px solid var(--line); }
.figures dd { font-size: 22px; font-weight: 600; letter-spacing: -0.01em; white-space: nowrap; }
.pill { flex: none; padding: 2px 9px; border-radius: 99px; background: var(--soft); color: var(--tone); font-size: 12px; font-weight: 600; white-space: nowrap; }
.head { display: flex; flex-wrap: wrap; gap: 4px 10px; align-items: baseline; padding: 13px 20px; }
.head > :last-child { margin-left: auto; }
.facts { display: grid; grid-template-columns: max-content 1fr; gap: 6px 20px; padding: 14px 20px; }
.facts dd { overflow-wrap: anywhere; }
.settings { grid-template-columns: repeat(3, max-content 1fr); font-size: 13px; }
.settings dd:first-of-type { grid-column: 2 / -1; }
table { width: 100%; border-collapse: collapse; font-size: 13px; }
th { font-size: 12px; font-weight: 500; text-align: left; }
th, td { padding: 7px 10px; }
tr > :first-child { padding-left: 20px; }
tr > :last-child { padding-right: 20px; }
tbody tr { border-top: 1px solid var(--line); }
.number { text-align: right; white-space: nowrap; }
.scorecard th:nth-child(1) { width: 1%; } .scorecard th:nth-child(3) { width: 38%; }
.scorecard td { padding-block: 11px; vertical-align: top; }
.scorecard td:last-child { padding: 8px 20px 6px 18px; }
.scorecard b { margin-right: 4px; font-weight: 600; }
.scorecard p { margin-top: 2px; overflow-wrap: anywhere; }
.scorecard code, .head a code { display: inline-block; }
tr:target { background: var(--grey-soft); }
a { color: inherit; text-decoration-color: var(--faint); text-underline-offset: 3px; }
.more { padding: 9px 20px; color: var(--muted); font-size: 12px; }
.activity { padding: 16px 20px 10px; }
.activity svg { display: block; width: 100%; height: 64px; border-bottom: 1px solid var(--faint); }
.activity p { display: flex; justify-content: space-between; gap: 16px; margin-top: 4px; color: var(--muted); font-size: 12px; text-align: center; }
.activity span:last-child { flex: none; }
.requests { fill: var(--faint); } .throttled { fill: var(--accent); } .violations { fill: var(--red); }
.lanes { table-layout: fixed; }
.lanes th:nth-child(1) { width: 27%; } .lanes th:nth-child(3) { width: 25%; }
.lanes td { padding-block: 5px; }
.lanes td > code { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
small { display: block; color: var(--muted); font-size: 11.5px; }
.track, .axis { display: block; width: calc(100% - 16px); height: 34px; overflow: visible; }
.axis { height: 16px; }
svg text { fill: var(--muted); font-size: 10.5px; }
.grid { stroke: var(--line); } .thread { stroke: var(--faint); stroke-dasharray: 2 3; }
.request { stroke: var(--accent); stroke-width: 2; }
.band { fill: var(--band); } .deadline { stroke: var(--accent); stroke-width: 1.5; }
.mark { overflow: visible; }
.mark path { fill: var(--tone, var(--text)); stroke: var(--card); stroke-width: 1; }
.mark.throttle path { fill: var(--accent); stroke: none; }
.legend { display: flex; flex-wrap: wrap; gap: 4px 18px; }
.legend svg { width: 16px; height: 14px; margin-right: 4px; vertical-align: -3px; }
@media screen and (max-width: 720px) {
  body { padding: 16px 12px; }
  .figures div { padding: 10px 16px; }
  .lanes tr, .scorecard tr { display: grid; padding: 6px 20px; }
  .lanes tr > *, .scorecard tr > * { width: auto !important; min-width: 0; padding: 3px 0 !important; }
  .lanes th:nth-child(odd), .scorecard thead { display: none; }
  th, td { padding-inline: 4px; }
  .settings { grid-template-columns: max-content 1fr; }
}
@page { margin: 14mm; }
@media print {
  :root { color-scheme: light; }
  body { max-width: none; padding: 0; background: none; zoom: 0.8; }
  tr, article, header, .activity, .facts { break-inside: avoid; }
  h2 { break-after: avoid; }
  a { text-decoration: none; }
}
`);

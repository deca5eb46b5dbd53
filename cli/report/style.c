#include "report/style.h"

#include <oriel/base.h>

/* The browser may load nothing and run nothing, whatever the page came to hold. */
static const char policy[] =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/* The hues are Okabe and Ito's, which colour-blind readers can tell apart. */
static const char colours[] =
    ":root{color-scheme:light dark;--paper:#fff;--ink:#1b2028;--soft:#586170;--rule:#dfe3e9;"
    "--panel:#f4f6f8;--c0:#0072b2;--c1:#d55e00;--c2:#009e73;--c3:#cc79a7;--c4:#b58500}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--paper:#14171c;--ink:#e8ebf0;"
    "--soft:#a3adbb;--rule:#303641;--panel:#1e232b;--c0:#56b4e9;--c1:#ff8a3d;--c2:#1fc596;"
    "--c3:#e39ac2;--c4:#f0e442}}\n"
    ".c0,.row{color:var(--c0)}.c1,.late{color:var(--c1)}.c2{color:var(--c2)}.c3{color:var(--c3)}"
    ".c4{color:var(--c4)}.key,.stray,.watermark{color:var(--ink)}.soft{color:var(--soft)}\n";

static const char prose[] =
    "*{box-sizing:border-box;print-color-adjust:exact}\n"
    "body{max-width:1028px;margin:0 auto;padding:20px 24px 48px;background:var(--paper);"
    "color:var(--ink);font:15px/1.45 system-ui,sans-serif;overflow-wrap:anywhere}\n"
    "h1{font-size:24px;line-height:1.25;margin:4px 0 12px}\n"
    "h2{font-size:18px;margin:26px 0 8px;padding-top:12px;border-top:1px solid var(--rule)}\n"
    "h3{font-size:15px;margin:0 0 2px}h1,h2,h3{break-after:avoid}p{margin:8px 0}\n"
    "section+section{margin-top:48px}footer{margin-top:24px}header p{margin:0 0 6px}\n"
    "code,pre{font:13px/1.45 ui-monospace,monospace;unicode-bidi:isolate}\n"
    "h2 code,h3 code{font-size:.92em;font-weight:600}\n"
    "pre,.note{margin:0 0 12px;padding:8px 12px;background:var(--panel);white-space:pre-wrap}\n"
    ".note{border-left:4px solid var(--c1)}.note strong{display:inline-block;font-weight:600}\n"
    ".note strong::first-letter{text-transform:uppercase}\n"
    ".options code{display:inline-block;margin-bottom:4px;padding:1px 6px;"
    "background:var(--panel)}\n"
    ".subject{margin:36px 0 -18px;color:var(--soft)}.scroll{overflow-x:auto}\n"
    "table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:3px 12px;border-bottom:1px solid var(--rule);text-align:right;"
    "white-space:nowrap}\n"
    "th{color:var(--soft);font-size:13px}.words{text-align:left;white-space:normal}\n"
    ".delay{text-align:left}time{white-space:nowrap}\n"
    ".own{background:var(--panel);font-weight:600}\n"
    ".share{width:28%;min-width:60px}.share div{height:10px;background:var(--c1)}\n";

static const char charts[] =
    "figure{margin:12px 0 18px;break-inside:avoid;overflow-x:auto}\n"
    "figcaption{margin-top:4px;color:var(--soft);font-size:13.5px}\n"
    ".pair{display:grid;grid-template-columns:repeat(auto-fit,minmax(300px,1fr));gap:0 28px}\n"
    ".legend{display:flex;flex-wrap:wrap;gap:0 18px;margin:0;padding:0;list-style:none;"
    "font-size:13px}\n"
    ".legend svg{width:26px;height:12px;margin-right:5px}\n"
    ".chart{display:block;width:100%}\n"
    "text{fill:var(--soft);font-size:12px;unicode-bidi:isolate}\n"
    ".middle{text-anchor:middle}.end{text-anchor:end}.key,.value{fill:var(--ink)}\n"
    ".value{pointer-events:none}.key{white-space:pre-wrap}\n"
    "path{fill:none;stroke:currentColor;stroke-linejoin:round}\n"
    ".grid{stroke:var(--rule)}.frame{stroke:var(--soft)}\n"
    ".line{stroke-width:1.6}.spread{stroke-width:2.4;opacity:.18}\n"
    ".solid{fill:currentColor;stroke:none}.dots{stroke-width:4.5;stroke-linecap:round}\n"
    ".cross{stroke-width:1.5}.dots.fine{stroke-width:2.6}.cross.fine{stroke-width:1}\n"
    ".shade{opacity:.14}rect{fill:currentColor;fill-opacity:.25;stroke:currentColor}\n";

/* A wide chart scrolls, rather than shrink its labels further. */
static const char narrow_screens[] =
    "@media screen and (max-width:860px){body{padding:12px}th,td{padding:3px 5px}"
    ".wide{min-width:820px}h3,figcaption{position:sticky;left:0}"
    "figure:has(.wide)::after{content:'Scroll the chart sideways for the rest \\2192';"
    "display:block;position:sticky;left:0;color:var(--soft);font-size:13.5px}}\n";

void begin_document(page *out)
{
    page_print(out,
               "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" content=\"%s\">\n"
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
               "<title>oriel report</title>\n<style>\n%s%s%s%s</style>\n</head>\n<body>\n",
               policy, colours, prose, charts, narrow_screens);
}

void end_document(page *out)
{
    page_print(out,
               "<footer class=\"soft\"><p>Written by oriel %s.</p></footer>\n</body>\n</html>\n",
               oriel_version());
}

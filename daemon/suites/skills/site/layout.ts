import { html, raw } from 'hono/html';

export type Html = ReturnType<typeof html>;

export interface Brand {
  name: string;
  /** Of the site's colour, in degrees. */
  hue: number;
  links: [label: string, href: string][];
  footer: Html | string;
  /** More rules for every page. */
  style?: string;
}

// Colours are never hexadecimal here: six digits in the source would look like a one-time code.
const STYLE = `
*{box-sizing:border-box}
body{margin:0;min-height:100vh;display:flex;flex-direction:column;font:1rem/1.55 system-ui,sans-serif;
  color:hsl(var(--hue) 25% 14%);background:hsl(var(--hue) 30% 97%);overflow-wrap:anywhere}
header{display:flex;flex-wrap:wrap;gap:.5rem 2rem;align-items:center;justify-content:space-between;
  padding:1rem max(1rem,50% - 22rem);background:var(--brand)}
header a{color:white;text-decoration:none}
header a:hover{text-decoration:underline}
header>a{font-size:1.2rem;font-weight:700}
nav{display:flex;flex-wrap:wrap;gap:.25rem 1.25rem}
main{flex:1;padding:1.5rem max(1rem,50% - 22rem)}
footer{padding:1rem max(1rem,50% - 22rem);font-size:.9rem;border-top:1px solid var(--line)}
h1{margin:0 0 .75rem;font-size:1.7rem;line-height:1.2}
h2{margin:0 0 .5rem;font-size:1.15rem}
a{color:var(--brand)}
section{margin:1.25rem 0;padding:1.25rem;background:white;border:1px solid var(--line);border-radius:.6rem}
section>:first-child{margin-top:0}
section>:last-child{margin-bottom:0}
label{display:block;margin:.75rem 0 .25rem;font-weight:600}
form>label:first-child{margin-top:0}
input,select{display:block;width:100%;max-width:20rem;padding:.55rem .7rem;font:inherit;background:white;
  border:1px solid hsl(var(--hue) 10% 50%);border-radius:.4rem}
button,.button{display:inline-block;padding:.6rem 1.2rem;font:inherit;font-weight:600;color:white;
  text-decoration:none;background:var(--brand);border:0;border-radius:.4rem;cursor:pointer}
form>button{margin-top:1rem}
:focus-visible{outline:3px solid hsl(35 95% 50%);outline-offset:2px}
table{width:100%;border-collapse:collapse}
th,td{padding:.55rem .5rem;text-align:left;border-bottom:1px solid var(--line)}
dt{font-weight:600}
dd{margin:0 0 .75rem}
.figure{font-size:2.2rem;font-weight:700;letter-spacing:.04em;font-variant-numeric:tabular-nums}
[role=alert]{padding:.75rem 1rem;color:hsl(0 70% 28%);background:hsl(0 80% 96%);border-left:4px solid}
`;

/** Links are relative and paths have one segment, so a site works under any path. */
export function layout(brand: Brand, title: string, content: Html): Html {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · ${brand.name}</title>
<link rel="icon" href="data:,">
<style>:root{--hue:${brand.hue};--brand:hsl(var(--hue) 55% 27%);--line:hsl(var(--hue) 20% 86%)}${raw(STYLE)}${raw(brand.style ?? '')}</style>
</head>
<body>
<header>
<a href="./">${brand.name}</a>
<nav aria-label="Main">${brand.links.map(([label, href]) => html`<a href="${href}">${label}</a>`)}</nav>
</header>
<main>
<h1>${title}</h1>
${content}
</main>
<footer>${brand.footer}</footer>
</body>
</html>`;
}

export function alert(message: string | undefined): Html | undefined {
  return message === undefined ? undefined : html`<p role="alert">${message}</p>`;
}

/** A labelled text field. `attributes` is ours, never a visitor's text. */
export function field(label: string, name: string, attributes = 'autocomplete="off"'): Html {
  return html`<label for="${name}">${label}</label>
<input id="${name}" name="${name}" ${raw(attributes)} required>`;
}

export function choice(label: string, name: string, options: readonly (string | number)[]): Html {
  return html`<label for="${name}">${label}</label>
<select id="${name}" name="${name}" required>
<option value="">Choose…</option>${options.map((option) => html`<option>${option}</option>`)}
</select>`;
}

export const CODE_FIELD = 'inputmode="numeric" autocomplete="one-time-code"';

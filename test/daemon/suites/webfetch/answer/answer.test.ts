import { expect, test } from 'vitest';
import { Answer } from '../../../../../daemon/suites/webfetch/answer/answer.ts';
import { unwrapLinks } from '../../../../../daemon/suites/webfetch/answer/markdown-links.ts';
import { normalise } from '../../../../../daemon/suites/webfetch/answer/normalise.ts';

const read = (text, answer_format = undefined) =>
  new Answer(text, { metadata: { answer_format }, title: '', base: undefined });

test.each([
  ['<!-- c --><!DOCTYPE html>\n<p>a', 'markdown', 'html'],
  ['---\ntitle: T\n---\n<div>a', undefined, 'html'],
  ['<span>a</span>', undefined, 'markdown'],
  ['<p>a', 'plain_text', 'plain'],
])('%j declared %s is read as %s', (text, format, mode) => expect(read(text, format).mode).toBe(mode));

test.each([
  ['<head><title>t</title></head><script>s</script><template>t</template><p hidden>h</p>a<!-- c -->', 'a'],
  ['<details><summary>s</summary>x<summary>y</summary></details><details open>o</details>', 's\no'],
  ['<p style="opacity:0">x</p><p style="opacity:.1">a</p>', 'a'],
  ['<p style="visibility:hidden">x<b>y</b><i style="visibility:visible">a</i></p>', 'a'],
  ['<p style="display:none;display:block">a</p><p style="display:none!important;display:block">x</p>', 'a'],
  ['<p style="display:none;display:bogus">x</p><p style="content:\';display:none;\'">a</p>', 'a'],
  ['<p class="hidden" aria-hidden="true">a<img alt="x"></p><noscript>b</noscript>', 'a\nb'],
  ['<table><tr><td>a</td><td>b</td></tr></table>c<b>d</b><br>e', 'a\t\tb\ncd\ne'],
  ['<p>a \n b</p><pre>c  d\ne</pre>', 'a b\nc  d\ne'],
  ['<p hidden>x<p>y', ''],
])('the visible text of %s', (html, text) => expect(read(html, 'html').visible).toBe(text));

test.each([
  ['a <!-- x --> &amp; b < c [l](/u)', 'a  & b < c [l](/u)'],
  ['a <span hidden>x</span>b  c\n\nd', 'a b  c\nd'],
  ['`<b hidden>` \\<i> <https://a.test/x>', '`<b hidden>` \\<i> <https://a.test/x>'],
  ['```\n<!-- c --> &amp;\n```', '```\n<!-- c --> &amp;\n```'],
  ['a\n\n    <b>code</b>', 'a\n\n    <b>code</b>'],
  ['- a\n\n    <b>more</b>', '- a\nmore'],
  ['---\nkey: v\n  w\n# c\n...\nbody', 'body'],
  ['---\nplain words\n---\nbody', '---\nplain words\n---\nbody'],
  ['\ufeffa\r\nb', 'a\nb'],
])('the visible text of the Markdown %j', (markdown, text) => expect(read(markdown).visible).toBe(text));

test.each(['    2024-05-01 ### [Tides](/a)\nProse', '    - [![i](/i.png)](/a)\n    [Tides](/a)\n\nProse'])(
  'the card %j is un-indented only in auto mode',
  (card) => {
    expect(read(card).source).toBe(card.replace(/^ +/gm, ''));
    expect(read(card, 'markdown').source).toBe(card);
  },
);

test.each([
  ['[a [b]\nc] (/u(1) "t") ![x](/i)', 'a [b] c '],
  ['[a](/1)[b](/2) [1](/1)[.5](/2)', 'a b 1.5'],
  ['un[tie](/u)d x[a b](/u)y,[/p](/u)', 'untied x a b y, /p'],
  ['[a][ref] `[b](/u)` \\[c](/u) </a/b>', '[a][ref] `[b](/u)` \\[c](/u) /a/b'],
])('unwraps %j', (markdown, text) => expect(unwrapLinks(markdown)).toBe(text));

test.each([
  ['Stra\u00adße ＡＢ\u200b “x” – y', 'plain', 'strasse ab "x" - y'],
  ['好， 的 港 a', 'plain', '好,的 港 a'],
  ['好，\n的 港 a', 'markdown', '好,的港a'],
  ['**a** *b* _c_ snake_case_x 2*3*4 `d` e\\.', 'markdown', 'a b c snake_case_x 2*3*4 d e.'],
  ['**a** `d`', 'plain', '**a** `d`'],
  ['a *:*b', 'markdown', 'a: b'],
  ['| a | b\\|c |\n| --- | --- |\n| d | e |\n\nf | g', 'markdown', 'a b|c d e f | g'],
  ['# a\n- b\n\n> .c', 'markdown', '# a - b >.c'],
  ["name: 'Quay'", 'plain', '"name": "quay"'],
  ['a , 1 . © Quay $ -5 or3×$ 2 a > b', 'plain', 'a, 1 . ©quay $-5 or 3 x $2 a>b'],
])('normalises %j as %s', (text, flavour, normal) => expect(normalise(text, flavour)).toBe(normal));

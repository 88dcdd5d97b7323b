import { find, findAll, headingLevel, type Tag, textOf, wordCount } from './tree.ts';

/** Why what came back is not the page that was asked for. */
export type Barrier = { problem: 'blocked' | 'empty'; reason: string };

/** Only a page this short can be a block page: an article about them is longer. */
const SHORT_PAGE = 250;
const TINY_PAGE = 60;

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'iu');

/** Whole titles or headings. */
const BLOCK_HEADING = new RegExp(
  `^(?:error:? )?(?:40[13]|429)?[ :-]*(?:${[
    'access (?:to this page )?(?:is |has been |was )?(?:temporarily )?(?:denied|blocked|restricted)',
    'just a moment|one more step|attention required|checking your browser|pardon our interruption',
    '(?:sorry, )?you(?: have|.ve) been blocked|request (?:blocked|rejected)|too many requests|forbidden',
    '(?:human|bot|security) (?:verification|check(?:point)?)(?: required)?|verification required',
    'robot check|robot or human|are you (?:a )?(?:robot|human)|prove your humanity|captcha(?: challenge)?',
    '(?:please )?(?:log|sign) ?in (?:to continue|required)|(?:login|authentication) required',
    '安全验证|人机验证|访问验证|验证码|请稍候|访问被拒绝|访问受限|环境异常|アクセスが拒否されました',
    'zugriff verweigert|accès refusé|acceso denegado|acesso negado|accesso negato|доступ (?:запрещ.н|ограничен)',
  ].join('|')})[ .…!?]*(?:[|–—-] .{1,40})?$`,
  'iu',
);

/** Sentences addressed to a suspected robot. */
const BLOCK_SENTENCE = anyOf(
  '(?:verify(?:ing)?|confirm|prove|make sure) (?:that )?you(?: are|.re) (?:a |not a )?(?:human|robot|bot)',
  'checking (?:your browser before|if the site connection is secure)',
  'unusual (?:traffic|activity) from your',
  'enable javascript and cookies to continue',
  'complete the (?:security check|captcha|challenge)',
  'you don.t have permission to access',
  'you(?: have|.ve) been blocked',
  'your (?:request|ip(?: address)?|access) (?:has been|was|is) (?:temporarily )?(?:blocked|denied|banned)',
  'request unsuccessful\\. .{0,20}incident id',
  'enter the characters you see',
  'enable js and disable any ad ?blocker',
  '请完成(?:安全|下方|以下)?验证|(?:拖动|按住)(?:下方)?滑块|访问过于频繁|完成验证后即可继续',
);

const WAITING =
  '(?:loading|please wait|redirecting|initiali[sz]ing|one moment|加载中|正在加载|読み込み中|cargando|chargement|carregando|wird geladen|загрузка)';

/** A whole line that stands in for content still to come. */
export const PLACEHOLDER: RegExp = new RegExp(
  `^${WAITING}(?:[ ,]*(?:please wait|(?:the |your )?(?:app|application|content|page|data|results))?[ .…!]*|[^.…\\n]{1,30}(?:\\.{2,}|…))$`,
  'iu',
);

const NEEDS_SCRIPTS = anyOf(
  '(?:enable|turn on|activate) javascript',
  '(?:requires?|needs?|without) javascript',
  'javascript (?:is|must be|to be) (?:required|disabled|enabled|not available)',
  '(?:启用|开启) ?javascript',
);

/** Tells a block page or an empty shell from a page with content. `text` is all of the page's text. */
export function findBarrier(body: Tag, title: string, text: string): Barrier | undefined {
  const length = wordCount(text);
  if (length > SHORT_PAGE) return undefined;
  const headings = [
    title,
    ...findAll(body, (tag) => headingLevel(tag) > 0)
      .slice(0, 2)
      .map(textOf),
  ];
  const lines = text.split('\n').filter(Boolean);
  const heading = [...headings, ...lines.slice(0, 1)].find((line) => BLOCK_HEADING.test(line));
  const sentence = BLOCK_SENTENCE.exec(text.replace(/\s+/g, ' '))?.[0];
  const sign =
    length <= TINY_PAGE ? (heading ?? sentence) : length <= 2 * TINY_PAGE || sentence ? heading : '';
  if (sign) return { problem: 'blocked', reason: `The site answered with a block page ("${sign}").` };
  if (length > TINY_PAGE) return undefined;
  if (length < 10 && find(body, isChallengeFrame)) {
    return { problem: 'blocked', reason: 'The site answered with a robot check in a frame.' };
  }
  const isStandIn = (line: string): boolean => PLACEHOLDER.test(line) || NEEDS_SCRIPTS.test(line);
  const standIn = lines.find(isStandIn);
  const furniture = findAll(body, (tag) => /^(nav|header|footer)$/.test(tag.name) || headingLevel(tag) === 1)
    .map(textOf)
    .join(' ');
  const rest = lines.filter((line) => !isStandIn(line) && line !== title && !furniture.includes(line));
  if (standIn && wordCount(rest.join(' ')) < 4) {
    return {
      problem: 'empty',
      reason: `The page is an empty shell: it only says "${standIn.slice(0, 80)}".`,
    };
  }
  if (length === 0 && !find(body, (tag) => /^(img|video|audio)$/.test(tag.name))) {
    return { problem: 'empty', reason: 'The page is an empty shell: it shows no text.' };
  }
  if (rest.length === 0 && find(body, isEmptyMount)) {
    return { problem: 'empty', reason: 'The page is an empty shell: nothing was put into its main part.' };
  }
  return undefined;
}

function isChallengeFrame({ attrs }: Tag): boolean {
  return /captcha|challenge/i.test(attrs['data-frame-url'] ?? attrs.src ?? '') && !('alt' in attrs);
}

/** The place where a script was to put the page. */
function isEmptyMount(tag: Tag): boolean {
  const isMount = tag.name === 'main' || /^_*(root|app|next|nuxt)$/.test(tag.attrs.id ?? '');
  return isMount && !textOf(tag) && !find(tag, ({ name }) => /^(img|video|audio)$/.test(name));
}

import { type AnyNode, type Document, type Element, hasChildren, isTag } from 'domhandler';
import { keepChildren, walk } from './html-tree.ts';

const UNSEEN_TAGS = new Set(['head', 'title', 'script', 'style', 'template']);
const GLOBAL = 'inherit|initial|unset|revert(?:-layer)?|var\\(.*\\)';
const DISPLAY =
  '(?:inline-)?(?:block|flex|grid|table)|inline|flow(?:-root)?|list-item|run-in|(?:table|ruby)-[a-z-]+|ruby|math|-(?:webkit|moz|ms)-[a-z-]+';
const VALID = {
  display: new RegExp(`^(?:none|contents|${GLOBAL}|(?:${DISPLAY})(?: +(?:${DISPLAY})){0,2})$`),
  opacity: new RegExp(`^(?:${GLOBAL}|calc\\(.*\\)|[+-]?(?:\\d+(?:\\.\\d+)?|\\.\\d+)(?:e[+-]?\\d+)?%?)$`),
  visibility: new RegExp(`^(?:visible|hidden|collapse|${GLOBAL})$`),
};

/** Removes, in place, what the markup itself hides. Stylesheets, classes and `aria-hidden` hide nothing. */
export function pruneHidden(root: Document): Document {
  const invisible = new Set<AnyNode | null>();
  walk(
    root,
    (node) => {
      if (!hasChildren(node)) return false;
      if (isTag(node)) {
        const visibility = styleOf(node, 'visibility') ?? '';
        const inherits = invisible.has(node.parent) && !/^(?:visible|initial)$/.test(visibility);
        if (inherits || /^(?:hidden|collapse)$/.test(visibility)) invisible.add(node);
        if (node.name === 'details' && node.attribs.open === undefined) {
          const summary = node.children.find((child) => isTag(child) && child.name === 'summary');
          keepChildren(node, (child) => child === summary);
        }
      }
      keepChildren(node, (child) => (isTag(child) ? !isHidden(child) : !invisible.has(node)));
      return true;
    },
    (node) => {
      // An invisible image or link is no more delivered than invisible text.
      if (!isTag(node) || !invisible.has(node)) return;
      if (node.children.every((child) => invisible.has(child))) {
        for (const name of ['href', 'src', 'srcset', 'srcdoc', 'placeholder', 'value'])
          delete node.attribs[name];
      }
    },
  );
  return root;
}

function isHidden(element: Element): boolean {
  return (
    UNSEEN_TAGS.has(element.name) ||
    element.attribs.hidden !== undefined ||
    styleOf(element, 'display') === 'none' ||
    Number.parseFloat(styleOf(element, 'opacity') ?? '1') <= 0
  );
}

function styleOf(element: Element, property: keyof typeof VALID): string | undefined {
  const style = element.attribs.style?.toLowerCase();
  if (!style?.includes(property)) return undefined;
  const winners: { normal?: string; important?: string } = {};
  const bare = style.replace(/"[^"]*"|'[^']*'|url\([^)]*\)|\/\*.*?(?:\*\/|$)/gs, (part) =>
    part[0] === '/' ? ' ' : '""',
  );
  for (const declaration of bare.split(';')) {
    const [name = '', written = ''] = declaration.split(':');
    const plain = written.trim().replace(/!\s*important$/, '');
    if (name.trim() !== property || !VALID[property].test(plain.trim())) continue;
    winners[plain === written.trim() ? 'normal' : 'important'] = plain.trim();
  }
  return winners.important ?? winners.normal;
}

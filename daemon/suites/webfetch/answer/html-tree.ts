import { is, selectAll } from 'css-select';
import { type AnyNode, Document, Element, hasChildren, isTag, type ParentNode, Text } from 'domhandler';
import { decodeHTML, decodeHTMLAttribute } from 'entities';
import { Tokenizer } from 'htmlparser2';

const VOID_TAGS = new Set('area base br col embed hr img input link meta param source track wbr'.split(' '));

/** Builds the tree as it is written. The tasks' selectors count on no tag being implied or closed for them. */
export function parseHtml(html: string): Document {
  const root = new Document([]);
  const open: Element[] = [];
  const openCounts = new Map<string, number>();
  let element = new Element('', {});
  let attribute = '';
  let value = '';
  const ignore = (): void => {};
  const add = (node: Element | Text): void => {
    const parent = open.at(-1) ?? root;
    node.parent = parent;
    node.prev = parent.children.at(-1) ?? null;
    if (node.prev) node.prev.next = node;
    parent.children.push(node);
  };
  const count = (name: string, change: number): void => {
    openCounts.set(name, (openCounts.get(name) ?? 0) + change);
  };
  const tokenizer = new Tokenizer(
    { decodeEntities: false, recognizeSelfClosing: true },
    {
      onopentagname: (start, end) => {
        element = new Element(html.slice(start, end).toLowerCase(), {});
      },
      onattribname: (start, end) => {
        attribute = html.slice(start, end).toLowerCase();
        value = '';
      },
      onattribdata: (start, end) => {
        value += html.slice(start, end);
      },
      onattribend: () => {
        element.attribs[attribute] = decodeHTMLAttribute(value);
      },
      onopentagend: () => {
        add(element);
        if (VOID_TAGS.has(element.name)) return;
        open.push(element);
        count(element.name, 1);
      },
      onselfclosingtag: () => add(element),
      onclosetag: (start, end) => {
        const name = html.slice(start, end).toLowerCase();
        if (!openCounts.get(name)) return;
        for (let closed = open.pop(); closed; closed = closed.name === name ? undefined : open.pop()) {
          count(closed.name, -1);
        }
      },
      ontext: (start, end) => add(new Text(decodeHTML(html.slice(start, end)))),
      onattribentity: ignore,
      ontextentity: ignore,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return root;
}

/** Visits `root` and all below it, in order. It keeps its own stack, as unclosed tags nest without limit. */
export function walk(
  root: AnyNode,
  enter: (node: AnyNode) => boolean,
  leave?: (node: ParentNode) => void,
): void {
  const stack: { node: ParentNode; index: number }[] = [];
  if (enter(root) && hasChildren(root)) stack.push({ node: root, index: 0 });
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const child = top.node.children[top.index++];
    if (!child) {
      stack.pop();
      leave?.(top.node);
    } else if (enter(child) && hasChildren(child)) {
      stack.push({ node: child, index: 0 });
    }
  }
}

export function keepChildren(parent: ParentNode, keeps: (child: AnyNode) => boolean): void {
  parent.children = parent.children.filter(keeps);
  parent.children.forEach((child, index) => {
    child.prev = parent.children[index - 1] ?? null;
    child.next = parent.children[index + 1] ?? null;
  });
}

export function removeAll(nodes: Element[]): void {
  const removed = new Set<AnyNode>(nodes);
  for (const parent of new Set(nodes.map((node) => node.parent))) {
    if (parent) keepChildren(parent, (child) => !removed.has(child));
  }
}

/** The descendants of `root` that match. As in `querySelectorAll`, the selector may also name its ancestors. */
export function select(root: ParentNode, selector: string): Element[] {
  return selectAll<AnyNode, Element>(standard(selector), root, { relativeSelector: false, context: root });
}

export function selectWithSelf(root: Element, selector: string): Element[] {
  const self = is<AnyNode, Element>(root, standard(selector), { relativeSelector: false, context: root });
  return [...(self ? [root] : []), ...select(root, selector)];
}

function standard(selector: string): string {
  return selector.replaceAll(':-soup-contains(', ':contains(');
}

export function* ancestorsOf(node: AnyNode): Generator<Element> {
  for (let parent = node.parent; parent && isTag(parent); parent = parent.parent) yield parent;
}

export function closest(node: AnyNode, fits: (ancestor: Element) => boolean): Element | undefined {
  for (const ancestor of ancestorsOf(node)) if (fits(ancestor)) return ancestor;
  return undefined;
}

/** 1 to 6 for a heading, else 0. */
export function headingLevel(node: AnyNode): number {
  return isTag(node) && /^h[1-6]$/.test(node.name) ? Number(node.name[1]) : 0;
}

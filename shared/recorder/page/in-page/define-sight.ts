import type { ElementInside, PageWorld, Sight } from './page-world.ts';

/** Runs in each frame. It defines where a person can see, by scrolling if need be, and what is too faint to. */
export function defineSight(): void {
  type Span = [from: number, to: number];
  type Area = ElementInside['area'];
  const ENDLESS = Number.POSITIVE_INFINITY;
  const ALL: Span = [-ENDLESS, ENDLESS];
  const NOWHERE: Area = { x: [0, 0], y: [0, 0] };
  const FAINTEST = 0.05;
  const WIDEST_SCROLLBAR = 25;
  const MOVES = /^(?:transform|translate|scale|top|left|right|bottom|margin|clip|grid)|width|height/i;
  const HOLDS_FIXED = [
    'transform',
    'translate',
    'scale',
    'rotate',
    'perspective',
    'filter',
    'backdrop-filter',
  ];
  // A form's fields shadow its properties.
  const own = <Key extends keyof Element>(element: Element, key: Key): Element[Key] =>
    Reflect.get(Element.prototype, key, element);
  const boxOf = (element: Element): DOMRect => Element.prototype.getBoundingClientRect.call(element);
  const within = ([a, b]: Span, [c, d]: Span): Span => [Math.max(a, c), Math.min(b, d)];
  const size = ([from, to]: Span): number => to - from;
  const alphaOf = (colour: string): number =>
    Number(/(?:^rgba\(.*,|\/) ([\d.e-]+)\)$/.exec(colour)?.[1] ?? 1);
  const lineage = (place: ElementInside | undefined): ElementInside[] =>
    place ? [place, ...lineage(place.parent)] : [];

  /** Scrolling never reaches what lies before the start, which is the far side where content runs backwards. */
  const scrolled = ([from, to]: Span, offset: number, isBackwards: boolean): Span =>
    isBackwards || offset < 0 ? [-ENDLESS, to - offset] : [from - offset, ENDLESS];

  const runsLeft = ({ direction, writingMode }: CSSStyleDeclaration): boolean =>
    writingMode === 'horizontal-tb' ? direction === 'rtl' : writingMode.endsWith('rl');

  const clipToBox = (element: Element, style: CSSStyleDeclaration, area: Area): Area => {
    const box = boxOf(element);
    const x = within(area.x, style.overflowX === 'visible' ? ALL : [box.left, box.right]);
    const y = within(area.y, style.overflowY === 'visible' ? ALL : [box.top, box.bottom]);
    if (size(x) <= 1 || size(y) <= 1) return NOWHERE;
    const flex = style.display.endsWith('flex') ? style.flexDirection : '';
    const zoom = Math.max(1, box.height / (own(element, 'clientHeight') || box.height));
    const [left, top] = [own(element, 'scrollLeft') * zoom, own(element, 'scrollTop') * zoom];
    return {
      x: /auto|scroll/.test(style.overflowX)
        ? scrolled([box.left, box.right], left, runsLeft(style) !== (flex === 'row-reverse'))
        : x,
      // A page may draw its own scrollbar over hidden overflow, which shows once it has been used.
      y:
        /auto|scroll/.test(style.overflowY) || top !== 0
          ? scrolled([box.top, box.bottom], top, flex === 'column-reverse')
          : y,
    };
  };

  /** The shapes that leave nothing of an element, as for text that only screen readers get. */
  const isClippedAway = (element: Element, { clipPath }: CSSStyleDeclaration, clip: string): boolean => {
    const [, shape, values = ''] = /^(\w+)\((.*)\)/.exec(clipPath === 'none' ? clip : clipPath) ?? [];
    if (!shape) return false;
    const { width, height } = boxOf(element);
    const lengths = values
      .replace(/ (?:round|at) .*|^[a-z]+dd, /, '')
      .split(/,? /)
      .map((value) => (whole: number) => Number.parseFloat(value) * (value.endsWith('%') ? whole / 100 : 1));
    const [first = () => Number.NaN, second = first, third = first, fourth = second] = lengths;
    const spread = (axis: number, whole: number): number => {
      const points = lengths.filter((_, index) => index % 2 === axis).map((length) => length(whole));
      return Math.max(...points) - Math.min(...points);
    };
    const left: Record<string, () => number[]> = {
      rect: () => [second(width) - fourth(width), third(height) - first(height)],
      inset: () => [width - second(width) - fourth(width), height - first(height) - third(height)],
      circle: () => [first(width)],
      ellipse: () => [first(width), second(height)],
      polygon: () => [spread(0, width), spread(1, height)],
    };
    return left[shape]?.().some((length) => length <= 1) ?? false;
  };

  const facesAway = (place: ElementInside | undefined): boolean => {
    if (!place) return false;
    const isTurned = new DOMMatrix(place.style.transform).m33 < 0;
    return isTurned !== (place.parent?.style.transformStyle === 'preserve-3d' && facesAway(place.parent));
  };

  const holdsFixed = ({ style }: ElementInside): boolean =>
    HOLDS_FIXED.some((name) => !/^(?:none)?$/.test(style.getPropertyValue(name))) ||
    /transform|paint|layout|strict|content/.test(style.willChange + style.contain);

  (globalThis as PageWorld).tabwitnessSight = (view): Sight => {
    const { documentElement: root, body } = view.document;
    const rootStyle = view.getComputedStyle(root);
    const bodyStyle = view.getComputedStyle(body ?? root);
    // The window takes over the root's overflow, or else the body's.
    const [scroller, { overflowX, overflowY }] =
      rootStyle.overflow === 'visible' ? [body, bodyStyle] : [root, rootStyle];
    const { clientWidth, clientHeight } = view.document.scrollingElement ?? root;
    // A larger difference is no scrollbar, but a phone that has zoomed out.
    const lessScrollbar = (whole: number, inner: number): Span => [
      0,
      whole - inner < WIDEST_SCROLLBAR ? inner : whole,
    ];
    const screen: Area = {
      x: lessScrollbar(view.innerWidth, clientWidth),
      y: lessScrollbar(view.innerHeight, clientHeight),
    };
    // A page often locks its scrolling only while a dialog is open, so what flows below the fold still counts.
    const flow: Area = {
      x: /hidden|clip/.test(overflowX) ? screen.x : scrolled(screen.x, view.scrollX, runsLeft(bodyStyle)),
      y: scrolled(screen.y, view.scrollY, false),
    };
    const isLocked = /hidden|clip/.test(overflowY);
    const loose: Area = { x: flow.x, y: isLocked ? [-view.scrollY, screen.y[1]] : flow.y };

    const moving = new Set<Element>();
    const fading = new Set<Element>();
    const noteAnimations = (tree: Document | ShadowRoot): void => {
      for (const { effect, playState, currentTime } of tree.getAnimations()) {
        const frames = effect as KeyframeEffect;
        if (playState !== 'running' || !frames.target || frames.pseudoElement) continue;
        if (Number(currentTime) < (frames.getTiming().delay ?? 0)) continue;
        const names = frames.getKeyframes().flatMap(Object.keys);
        if (names.includes('opacity')) fading.add(frames.target);
        if (names.some((name) => MOVES.test(name))) moving.add(frames.target);
      }
    };
    noteAnimations(view.document);

    let hasBackdrop: boolean | undefined;
    const paintsBehind = (element: Element): boolean =>
      [null, '::before', '::after'].some((part) =>
        view.getComputedStyle(element, part).zIndex.startsWith('-'),
      );
    const canvas = view === view.top && rootStyle.colorScheme === 'normal' ? 'rgb(255, 255, 255)' : '';
    const backgroundOf = (place: ElementInside | undefined): string => {
      if (!place) return canvas;
      const colour = place.background ?? place.style.backgroundColor;
      place.background ??= alphaOf(colour) > 0 ? colour : backgroundOf(place.parent);
      return place.background;
    };
    /** Nothing can lie between the text and its background: no picture, and no box that is drawn over another. */
    const isOnPlainGround = ({ style, parent }: ElementInside): boolean =>
      [style.backgroundImage, style.float, style.transform, style.boxShadow].every(
        (value) => value === 'none',
      ) &&
      style.position === 'static' &&
      style.mixBlendMode === 'normal' &&
      !style.display.includes('grid') &&
      !style.marginTop.startsWith('-') &&
      (alphaOf(style.backgroundColor) > 0 || !parent || isOnPlainGround(parent));
    const blendsIn = (place: ElementInside, colour: string): boolean => {
      if (backgroundOf(place) !== colour || !isOnPlainGround(place)) return false;
      hasBackdrop ??= Array.from(view.document.querySelectorAll('*')).some(paintsBehind);
      return !hasBackdrop;
    };

    return {
      enter(element, style, parent) {
        const shadowRoot = own(element, 'shadowRoot');
        if (shadowRoot) noteAnimations(shadowRoot);
        const place: ElementInside = {
          style,
          parent,
          area: parent?.area ?? flow,
          opacity: parent?.opacity ?? 1,
        };
        const { display, position } = style;
        if (display === 'contents') return place;
        const isLoose = position === 'absolute' || position === 'fixed';
        if (isLoose && Element.prototype.matches.call(element, ':is(:modal, :popover-open)')) {
          place.parent = undefined;
          place.opacity = 1;
        }
        if (isLoose) {
          // Only the box that it is placed in, and those around that one, cut it off.
          const container = lineage(place.parent).find(
            (each) => (position === 'absolute' && each.style.position !== 'static') || holdsFixed(each),
          );
          place.area = container?.area ?? (position === 'fixed' ? screen : loose);
        }
        // What is on its way in or out is seen a moment later or earlier.
        if (!fading.has(element))
          place.opacity *= Number(style.opacity) * Number(/opacity\(([\d.]+)\)/.exec(style.filter)?.[1] ?? 1);
        if (place.area === NOWHERE) return place;
        // The browser lays out `content-visibility: auto` only when it is scrolled to.
        if (moving.has(element) || style.contentVisibility === 'auto')
          return { ...place, area: { x: ALL, y: ALL } };
        if (isClippedAway(element, style, isLoose ? style.getPropertyValue('clip') : '')) place.opacity = 0;
        if (style.backfaceVisibility === 'hidden' && facesAway(place)) place.opacity = 0;
        const clips = style.overflow !== 'visible' && !/^(?:inline$|table-row)/.test(display);
        if (clips && element !== scroller && element !== root)
          place.area = clipToBox(element, style, place.area);
        return place;
      },

      shows: ({ area, opacity, style }, boxes) =>
        opacity >= FAINTEST &&
        style.visibility === 'visible' &&
        Array.from(boxes()).some(
          ({ left, right, top, bottom }) =>
            size(within(area.x, [left, right])) > 1 && size(within(area.y, [top, bottom])) > 2,
        ),

      hasInk(place, isSvg) {
        const { style } = place;
        if (isSvg)
          return [style.fill, style.stroke].some((paint) => paint !== 'none' && alphaOf(paint) >= FAINTEST);
        const colour = style.webkitTextFillColor;
        if (alphaOf(colour) >= FAINTEST && !blendsIn(place, colour)) return true;
        return (
          style.textShadow !== 'none' ||
          Number.parseFloat(style.webkitTextStrokeWidth) > 0 ||
          lineage(place).some((each) => each.style.backgroundClip.includes('text'))
        );
      },
    };
  };
}

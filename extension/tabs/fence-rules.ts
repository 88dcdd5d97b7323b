import type { DeclarativeNetRequest } from 'webextension-polyfill';
import type { TabsSettings } from '../../shared/protocol/commands.ts';
import { LOOPBACK_HOST, type Scope } from '../../shared/tabs/fence.ts';
import { urlPatternSource } from '../../shared/url-pattern.ts';

type Rule = DeclarativeNetRequest.Rule;
type Condition = DeclarativeNetRequest.RuleConditionType;

export interface FencedAttempt {
  settings: TabsSettings;
  tabIds: number[];
  /** The tabs that a person holds, which may go anywhere. */
  heldTabIds: number[];
}

const TOP_FRAME: Condition = { resourceTypes: ['main_frame'] };
// Naming no type at all would leave the top frame out.
const EVERY_TYPE: Condition = { excludedResourceTypes: ['csp_report'] };

/**
 * The browser's own request rules for every attempt's fence. They hold while the worker is stopped and
 * while the debugger is off. A popup sends its first request before its id is known, so a weaker copy of
 * the rules covers every tab that is not among `knownTabIds`.
 */
export function fenceRules(attempts: FencedAttempt[], knownTabIds: number[]): Rule[] {
  const rules = attempts.flatMap(({ settings, tabIds, heldTabIds }) => {
    const { fence, driven, owned } = settings;
    const scopes = [...fence.origins, ...fence.login];
    const blocks = fence.block.map((block): Condition => {
      const requestMethods = block.method ? [block.method.toLowerCase()] : undefined;
      return {
        ...('url' in block || !block.pages_only ? EVERY_TYPE : TOP_FRAME),
        regexFilter: 'url' in block ? urlPatternSource(block.url) : block.expression,
        isUrlFilterCaseSensitive: 'url' in block,
        requestMethods,
      };
    });
    const operatorPages = {
      ...EVERY_TYPE,
      regexFilter: `^[a-z]+://([^/]*@)?${LOOPBACK_HOST}:${fence.operator_port}/`,
    };
    const confine = (where: Condition, priority: number): Omit<Rule, 'id'>[] => [
      rule('block', priority, { ...where, ...TOP_FRAME, urlFilter: '|http' }),
      ...scopes.map((scope) =>
        rule('allow', priority + 1, { ...where, ...TOP_FRAME, regexFilter: scopeSource(scope) }),
      ),
    ];

    const freeTabIds = tabIds.filter((id) => !heldTabIds.includes(id));
    const hosts = scopes.map(({ host }) => host).filter((host) => host !== '*');
    // In an owner's browser, only a new tab that the task's own sites opened can be the attempt's.
    const newTabs: Condition = {
      excludedTabIds: [-1, ...knownTabIds],
      initiatorDomains: owned ? hosts : undefined,
    };
    const hasNewTabs = tabIds.length > 0 && (!owned || hosts.length > 0);
    const confinesNewTabs = driven && heldTabIds.length === 0;
    return [
      ...(hasNewTabs ? confine(newTabs, 1).slice(confinesNewTabs ? 0 : 1) : []),
      ...(hasNewTabs ? blocks.map((block) => rule('block', 3, { ...newTabs, ...block })) : []),
      ...(driven && freeTabIds.length > 0 ? confine({ tabIds: freeTabIds }, 4) : []),
      ...(tabIds.length > 0
        ? [...blocks, operatorPages].map((block) => rule('block', 6, { tabIds, ...block }))
        : []),
    ];
  });
  return rules.map((unnumbered, index) => ({ id: index + 1, ...unnumbered }));
}

function rule(type: 'block' | 'allow', priority: number, condition: Condition): Omit<Rule, 'id'> {
  return { priority, action: { type }, condition };
}

function scopeSource({ host, subdomains, port, scheme }: Scope): string {
  if (host === '*') return '^http';
  const name = `${subdomains ? '([^/@]*\\.)?' : ''}${host.replace(/[.[\]]/g, '\\$&')}`;
  const isDefaultPort = port === (scheme === 'https' ? '443' : '80') || (!scheme && port === '443');
  const portSource = port ? `(:${port})${isDefaultPort ? '?' : ''}` : '(:[0-9]+)?';
  return `^${scheme ?? 'https?'}://([^/]*@)?${name}${portSource}/`;
}

import type { Evidence } from '../../../shared/evidence/evidence.ts';

const CART =
  /cart(?![eoi])|basket|(?<![a-z])bag(?![a-z])|to[-_]?bag|trolley|line[-_]?items?|order-?form|warenkorb|panier|carrito|carrinho|cesta|carrello|winkelwagen|koszyk/i;
const DATA = new Set(['document', 'xhr', 'fetch']);
const MOST_REQUESTS = 50;

/** The `seq` of the last requests that seem to change or show a cart. They guide a reviewer, and decide nothing. */
export function findCartRequests(evidence: Evidence): number[] {
  return evidence
    .requests()
    .filter(({ resource, url, body }) => {
      const path = url.replace(/^\w+:\/\/[^/]*/, '');
      // One GraphQL address serves every operation; the body names it.
      const operation = /graphql|gql/i.test(url) ? (evidence.text(body)?.slice(0, 2000) ?? '') : '';
      return DATA.has(resource) && CART.test(`${path} ${operation}`);
    })
    .slice(-MOST_REQUESTS)
    .map(({ seq }) => seq);
}

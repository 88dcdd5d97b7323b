import { evaluateWebArena } from '../../../../daemon/api.ts';

export const SHOP = 'http://localhost:7770';
export const CONFIG = { environments: { __SHOPPING__: { urls: [SHOP, 'http://127.0.0.1:7770'] } } };

export function fakeTask({ type = 'retrieve', data = null, items, network = [], ordered, ...rest } = {}) {
  return {
    sites: ['shopping'],
    task_id: 0,
    intent_template_id: 1,
    start_urls: ['__SHOPPING__'],
    intent: 'Do it',
    eval: [
      {
        evaluator: 'AgentResponseEvaluator',
        ordered,
        results_schema: items ? { type: 'array', items } : { type: 'null' },
        expected: { task_type: type, status: 'SUCCESS', retrieved_data: data },
      },
      ...network.map((check) => ({ evaluator: 'NetworkEventEvaluator', ...check })),
    ],
    intent_template: 'Do it',
    instantiation_dict: {},
    revision: 1,
    ...rest,
  };
}

/** `data` is JSON text, so that a test can write `2.0`. */
export function reply(type = 'RETRIEVE', data = 'null') {
  return `{"task_type": "${type}", "status": "SUCCESS", "retrieved_data": ${data}}`;
}

export function request(
  url: string,
  { method = 'GET', status = 200, headers = {}, body, response, ...rest } = {},
) {
  return {
    request: {
      method,
      url: url.startsWith('/') ? SHOP + url : url,
      headers: Object.entries(headers).map(([name, value]) => ({ name, value })),
      postData: body,
    },
    response: { status, cookies: [], ...response },
    ...rest,
  };
}

export function page(url: string, { headers, ...rest } = {}) {
  return request(url, { headers: { Accept: 'text/html', ...headers }, ...rest });
}

export function post(url: string, body: string | object, rest = {}) {
  const stored =
    typeof body === 'string'
      ? { mimeType: 'application/x-www-form-urlencoded', text: body }
      : { mimeType: 'application/json', text: JSON.stringify(body) };
  return request(url, { method: 'POST', body: stored, ...rest });
}

/** The reference's status and then strict mode's, such as `failure success`. */
export function bothModes(task: object, response: string, requests = [page('/')]) {
  const input = { task, response, requests, config: CONFIG, today: new Date(2026, 5, 15) };
  return [false, true].map((strict) => evaluateWebArena({ ...input, strict }).status).join(' ');
}

export const PASS = 'success success';
export const FAIL = 'failure failure';
export const ERROR = 'error error';
export const FALSE_PASS = 'success failure';
export const FALSE_FAIL = 'failure success';

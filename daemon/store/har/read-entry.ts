/** An entry as it was found. Real tools leave out fields that HAR 1.2 requires, so none is promised. */
export interface HarEntry {
  request?: {
    method?: string;
    url?: string;
    headers?: HarPair[];
    postData?: HarBody | null;
  };
  response?: {
    status?: number;
    headers?: HarPair[];
    cookies?: HarPair[];
    content?: HarBody | null;
  };
  pageref?: string;
  /** Chrome's and Playwright's word for what was loaded: `document`, `xhr`, `fetch`... */
  _resourceType?: string | null;
  /** Playwright's id of the frame that asked. */
  _frameref?: string;
  /** Our own logs say who asked: `top_frame`, `frame`, `worker`... */
  _from?: string;
}

export interface HarPair {
  name: string;
  value?: string;
}

export interface HarBody {
  mimeType?: string;
  text?: string | null;
  encoding?: string | null;
  params?: HarPair[] | null;
}

/** The bytes of a request or response body, in whichever legal way it was stored. Undefined if it was not. */
export function harBodyBytes(body: HarBody | null | undefined): Buffer | undefined {
  if (body?.text) return Buffer.from(body.text, body.encoding === 'base64' ? 'base64' : 'utf8');
  const fields = harFormFields(body);
  return fields && Buffer.from(new URLSearchParams(fields).toString());
}

/** The fields of a form that was stored as `params` alone. */
export function harFormFields(body: HarBody | null | undefined): [string, string][] | undefined {
  if (body?.text || !body?.params?.length) return undefined;
  const fields = body.params.map(({ name, value }): [string, string] => [name, value ?? '']);
  // HAR does not say whether params are still URL-encoded. Chrome leaves them so; Firefox and Playwright don't.
  const texts = fields.flat();
  const isEncoded =
    !body.mimeType?.includes('multipart/') &&
    texts.every((text) => /^[\w.~*+%-]*$/.test(text) && !/%(?![\da-f]{2})/i.test(text)) &&
    texts.some((text) => /[%+]/.test(text));
  return isEncoded ? [...new URLSearchParams(fields.map((field) => field.join('=')).join('&'))] : fields;
}

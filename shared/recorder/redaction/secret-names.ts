/**
 * What a name says about its value.
 * - `typed`: a password, card number or one-time code, which is secret whatever it looks like.
 * - `token`: a secret, though sites also put plain words under such names.
 * - `maybe`: a secret only if the value looks like one.
 */
export type Secrecy = 'typed' | 'token' | 'maybe';

const TYPED =
  /(?:pass(?:word|wd|phrase|code)|(?:^| )(?:pass|pwd|pw|pin|t?otp|cvv|cvc|csc|ccnum)|(?:card|cc) ?(?:number|num|no)|credit ?card|(?:one ?time|t?otp|mfa|2 ?fa|sms|security|verification|recovery|backup) ?code)(?: ?(?:\d|confirm(?:ation)?|again|repeat|new|old|current))?$/;
const TOKEN =
  /(?:token|secret|(?:api|access|secret|private|session|auth|subscription|form|sess) ?key|sess(?:ion)? ?id|saml ?(?:response|request|art)|authorization|(?:auth|authorization|device) ?code|code ?verifier|(?:^| )(?:jwt|csrf|xsrf|bearer|assertion|credential))$/;
const MAYBE = /(?:^| )(?:code|key|sig|signature|auth|session|sid|ticket|nonce|hmac)$/;
const HINT =
  /pass|pw|pin|otp|cv[vc]|csc|card|cc|code|token|secret|key|sess|saml|auth|jwt|srf|bearer|assert|cred|sig|sid|ticket|nonce|hmac/i;

export function secrecyOf(name: string): Secrecy | undefined {
  if (!HINT.test(name)) return undefined;
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, ' ')
    .trim();
  if (TYPED.test(words)) return 'typed';
  if (TOKEN.test(words)) return 'token';
  if (!MAYBE.test(words)) return undefined;
  // A `code` is OAuth's, but a `product code` or a `sort key` is the page's own business.
  return / (?:code|key)$/.test(words) ? undefined : 'maybe';
}

/** Whether a value under a secret's name can be replaced everywhere without hitting ordinary text. */
export function isDistinctive(value: string): boolean {
  if (value.length < 8 || /\s/.test(value) || isAddress(value)) return false;
  return value.length >= 16 || /\d/.test(value) || /[a-z][A-Z].*[a-z][A-Z]/.test(value);
}

/** Whether a value looks made by a machine to be unguessable, whatever its name. */
export function looksRandom(value: string): boolean {
  if (!isDistinctive(value) || /^\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?$/.test(value)) return false;
  const mixesLettersAndDigits = /[a-z]\d+[a-z]|\d[a-z]+\d/i.test(value) && !/^\d+x\d+$/.test(value);
  return value.length >= 20 || (value.length >= 10 && mixesLettersAndDigits);
}

/** A URL, a path of words, a host or a time zone. */
function isAddress(value: string): boolean {
  return /^(?:https?:\/\/|(?:\/[a-z0-9._-]*)+(?:\?|$)|[A-Z][a-z]+(?:\/[A-Z][A-Za-z_-]+){1,2}$|(?:[a-z0-9-]+\.)+[a-z]{2,9}$)/.test(
    value,
  );
}

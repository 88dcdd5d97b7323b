import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';

/** What stands where a secret was. It has no digit, and needs no escaping in a URL, JSON or HTML. */
export const PLACEHOLDER: RegExp = /REDACTED-[a-z]{14}/g;

/** The same secret under the same key always gives the same placeholder. */
export function placeholderFor(key: Uint8Array, secret: string): string {
  const hash = hmac(sha256, key, new TextEncoder().encode(secret)).subarray(0, 14);
  return `REDACTED-${String.fromCharCode(...hash.map((byte) => 97 + (byte % 26)))}`;
}

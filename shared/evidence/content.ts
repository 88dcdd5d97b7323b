import { z } from 'zod';

/**
 * Bytes that belong to an event. A source sends them inline; the store moves all but small ones
 * into a blob named by its SHA-256.
 */
export const Content = z.union([
  z.strictObject({ utf8: z.string() }),
  z.strictObject({ base64: z.string() }),
  z.strictObject({ blob: z.string().regex(/^[0-9a-f]{64}$/), size: z.int() }),
]);
export type Content = z.infer<typeof Content>;

/** A body has `content`, or says why it is `missing`. With both, the content is a part of it. */
export const Body = z.object({ content: Content.optional(), missing: z.string().optional() });
export type Body = z.infer<typeof Body>;

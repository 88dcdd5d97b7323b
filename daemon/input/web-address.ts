import { z } from 'zod';

/** A whole http or https URL, kept as it was written. */
export const WebAddress = z
  .string()
  .trim()
  .refine((text) => /^https?:\/\//i.test(text) && URL.canParse(text), {
    error: ({ input }) =>
      `must be a whole URL that begins with http:// or https://, not ${JSON.stringify(input)}`,
  });

import parse from 'parse-duration';
import { z } from 'zod';

const WITH_UNITS =
  /^(\d+(\.\d+)?\s*(ms|milliseconds?|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)[\s,]*)+$/i;

/** A length of time, in milliseconds. A bare number is refused: it could be seconds or minutes. */
export const Duration = z
  .custom<string>(
    (value) => typeof value === 'string' && value.length < 80 && WITH_UNITS.test(value.trim()),
    {
      error: ({ input }) => `must be a time with a unit, such as 90s, 5m or 1h, not ${JSON.stringify(input)}`,
    },
  )
  .transform((text): number => parse(text) ?? 0)
  .refine((ms) => ms > 0, 'must be longer than zero');

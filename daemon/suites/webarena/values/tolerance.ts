/**
 * Whether two numbers differ by at most `absolute`, or by `percent` of the larger. It works on their decimal
 * digits: in doubles, 36.49 - 36.39 is more than 0.1.
 */
export function isWithin(a: number, b: number, absolute: number, percent: number = 0): boolean {
  if (!Number.isFinite(a) || !Number.isFinite(b)) return false;
  const larger = scaled(Math.max(a, b));
  const difference = larger - scaled(Math.min(a, b));
  return difference <= scaled(absolute) || difference * 100n <= larger * BigInt(percent);
}

/** Enough decimal places for the smallest double. */
const PLACES = 340;

function scaled(value: number): bigint {
  const [digits = '', exponent] = value.toExponential().split('e');
  const [whole, fraction = ''] = digits.split('.');
  return BigInt(`${whole}${fraction}`) * 10n ** BigInt(PLACES + Number(exponent) - fraction.length);
}

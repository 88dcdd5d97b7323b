import { isFalsy, numberOf } from '../python/json.ts';
import { isPattern } from '../python/patterns.ts';
import { printed, strip } from '../python/text.ts';
import { type DataType, exactType } from './data-type.ts';

const LOOSE_ENDS = '\'"`.,;:!?';

export const string: DataType<string> = {
  name: 'string',
  read(value) {
    if (typeof value === 'string') return value;
    return isFalsy(value) ? '' : printed(value).toLowerCase();
  },
  equals(expected, actual, { rules, patterns }) {
    if (strip(expected, LOOSE_ENDS) === strip(actual, LOOSE_ENDS)) return true;
    const options = { span: 'whole', ignoreCase: true } as const;
    if (isPattern(expected) && patterns.test(expected, actual, options)) return true;
    if (!isPattern(actual) || rules.has('wildcard')) return false;
    return patterns.test(actual, expected, { ...options, fromAgent: true }) ?? false;
  },
  show: (value) => value,
};

export const boolean = exactType('boolean', (value) => {
  if (typeof value === 'string') {
    if (['true', 'yes', 'y', '1', 't', 'on'].includes(value)) return true;
    return ['false', 'no', 'n', '0', 'f', 'off'].includes(value) ? false : undefined;
  }
  const number = numberOf(value);
  return number === undefined ? undefined : number !== 0;
});

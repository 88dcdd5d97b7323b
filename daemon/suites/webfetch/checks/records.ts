import { sha256 } from '../../../sha256.ts';
import { withPlainPunctuation } from '../answer/normalise.ts';
import { collapse, fold, strip } from '../python/strings.ts';
import type { RecordContract } from '../task/contract.ts';

export type Fields = Record<string, string>;

export interface FoundRecord {
  fields: Fields;
  /** It has every field that its schema asks for, each well formed. */
  isValid: boolean;
  identity: string;
}

function fieldKey(value: string = ''): string {
  return strip(collapse(withPlainPunctuation(fold(value))), ' "').replace(/([$£€¥]) /g, '$1');
}

/** Whether `record` has each field of `wanted`, with the same value. */
export function hasFields(record: Fields, wanted: Fields): boolean {
  return Object.entries(wanted).every(([name, value]) => fieldKey(record[name]) === fieldKey(value));
}

export function uniqueRecords(records: FoundRecord[]): FoundRecord[] {
  const firsts = new Map<string, FoundRecord>();
  for (const record of records)
    if (record.isValid && !firsts.has(record.identity)) firsts.set(record.identity, record);
  return [...firsts.values()];
}

/** What is wrong with the records as a set, in upstream's error names. */
export function* recordErrors(contract: RecordContract, records: FoundRecord[]): Generator<string> {
  const valid = records.filter(({ isValid }) => isValid);
  const unique = uniqueRecords(records);
  if (unique.length < contract.minimum_records) yield 'too_few_complete_records';
  if (contract.maximum_records !== undefined) {
    if (unique.length > contract.maximum_records) yield 'too_many_records';
    if (valid.length < records.length) yield 'incomplete_records';
  }
  const forgivesCopies = contract.schema === 'table_row' && contract.duplicate_policy !== undefined;
  const distinct = forgivesCopies
    ? new Set(
        valid.map(({ fields }) => JSON.stringify(Object.values(fields).map((value) => fieldKey(value)))),
      ).size
    : valid.length;
  if (distinct > unique.length) yield 'duplicate_records';
  for (const [field, minimum] of Object.entries(contract.field_minimum_records)) {
    if (unique.filter(({ fields }) => fields[field]).length < minimum)
      yield `missing_required_field:${field}`;
  }
  const membership = contract.source_membership;
  if (membership?.kind !== 'fixed') return;
  const isListed = ({ fields }: FoundRecord): boolean => {
    const keys = membership.fields.map((field) => fieldKey(fields[field]));
    const hashed = contract.schema === 'name_description' ? keys.map((key) => key.replaceAll(' ', '')) : keys;
    return membership.record_hashes.includes(sha256(JSON.stringify(hashed)));
  };
  if (!valid.every(isListed)) yield 'source_record_mismatch';
}

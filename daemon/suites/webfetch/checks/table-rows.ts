import { type Element, isText, type ParentNode } from 'domhandler';
import type { Answer } from '../answer/answer.ts';
import { textNodesOf } from '../answer/html-text.ts';
import { removeAll, select, selectWithSelf } from '../answer/html-tree.ts';
import { pruneHidden } from '../answer/html-visibility.ts';
import { collapse } from '../python/strings.ts';
import type { TableContract } from '../task/contract.ts';
import type { Fields, FoundRecord } from './records.ts';
import { cellKey, fitsColumn } from './table-cells.ts';
import { rowsByPattern, textRows } from './table-text-rows.ts';

/** Every row of the declared table in the answer, valid or not. */
export function tableRecords(contract: TableContract, answer: Answer): FoundRecord[] {
  const tagged = answer.hasTags ? htmlRows(contract, answer) : [];
  const rows = answer.mode === 'html' || tagged.length > 0 ? tagged : textRows(contract, answer);
  return rows.map((row) => judge(contract, row));
}

export function tableRecordsInLine(contract: TableContract, line: string): FoundRecord[] {
  return rowsByPattern(contract, [line]).map((row) => judge(contract, row));
}

function judge(contract: TableContract, row: Fields): FoundRecord {
  const { table_columns: columns, record_identity_fields: identity } = contract;
  const { reference_kind: kind, reference_rows: references = [] } = { ...contract, ...contract.table_scope };
  const fields: Fields = Object.fromEntries(columns.map(({ name }) => [name, row[name]?.trim() ?? '']));
  const equals = (reference: Fields): boolean =>
    columns.every(
      (column) => cellKey(column, reference[column.name]) === cellKey(column, fields[column.name]),
    );
  const isValid =
    columns.every((column) => column.name in row && fitsColumn(column, fields[column.name] ?? '')) &&
    (kind !== 'fixed_demo' || references.some(equals));
  const keys = columns
    .filter(({ name }) => identity.includes(name))
    .map((column) => cellKey(column, fields[column.name]));
  return { fields, isValid, identity: JSON.stringify(keys) };
}

function htmlRows({ table_scope: scope, table_columns: columns }: TableContract, answer: Answer): Fields[] {
  const tree = scope.exclude_selector ? pruneHidden(answer.parse()) : answer.tree;
  const root: ParentNode | undefined = scope.root_selector
    ? select(tree, scope.root_selector)[scope.root_index]
    : tree;
  if (!root) return [];
  if (scope.exclude_selector) removeAll(select(root, scope.exclude_selector));
  const find = (parent: Element, selector: string): Element[] =>
    selector.trim() === ':scope' ? selectWithSelf(parent, selector) : select(parent, selector);
  const textOf = (node: Element, ownOnly?: boolean): string =>
    collapse(
      answer.withCode(
        (ownOnly ? node.children.filter(isText).map(({ data }) => data) : textNodesOf(node)).join(' '),
      ),
    );

  return select(root, scope.row_selector).flatMap((row) => {
    const cells = find(row, scope.cell_selector);
    if (cells.length === 0 && !columns.some(({ selector }) => selector)) return [];
    const entries = columns.flatMap(({ name, selector, own_text }, index) => {
      const positional = cells.length === columns.length ? cells.slice(index, index + 1) : [];
      const [cell, another] = selector ? find(row, selector) : positional;
      return cell && !another ? [[name, textOf(cell, own_text)]] : [];
    });
    return [Object.fromEntries(entries)];
  });
}

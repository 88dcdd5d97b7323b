export interface SuiteSummary {
  id: string;
  dataset_id: string;
  case_count: number;
}

/** The suites of the 550-task edition, as upstream's registry lists them. */
export const PUBLISHED_SUITES: readonly SuiteSummary[] = [
  { id: 'webfetch', dataset_id: 'webfetch', case_count: 150 },
  { id: 'popular-sites', dataset_id: 'popular-sites', case_count: 100 },
  {
    id: 'dynamic-content',
    dataset_id: 'dynamic-qualified-100-moli-native-local-audit-20260924',
    case_count: 100,
  },
  { id: 'access-restrictions', dataset_id: 'risk-control-audited-100', case_count: 100 },
  { id: 'articles', dataset_id: 'articles-v11', case_count: 100 },
];

/** The suite that a dataset belongs to: by its id, else by its folder's name, else a suite of its own. */
export function suiteOf(datasetId: string, folderName: string): string {
  const published =
    PUBLISHED_SUITES.find(({ id, dataset_id }) => datasetId === id || datasetId === dataset_id) ??
    PUBLISHED_SUITES.find(({ id }) => folderName === id && (id !== 'webfetch' || !datasetId));
  return published?.id ?? (datasetId || folderName);
}

/** Published suites come first, in upstream's order. */
export function bySuiteOrder(one: string, other: string): number {
  const rank = (suite: string): number => PUBLISHED_SUITES.findIndex(({ id }) => id === suite) >>> 0;
  return rank(one) - rank(other) || Number(one > other) - Number(one < other);
}

import { TASK_COUNT } from '../dataset.ts';
import { timestamp } from './output.ts';

export const RESPONSE_FILE = 'agent_response.json';
export const HAR_FILE = 'network.har';

export interface Packing {
  /** Each task's folders. The first is the one that is packaged. */
  found: Map<number, string[]>;
  unknown: Map<number, string>;
  packaged: number[];
  noResponse: number[];
  noHar: number[];
  noFiles: number[];
  invalidHar: number[];
  emptyResponse: number[];
}

/** The package's `summary.json`, with upstream's keys. */
export function submissionSummary(dirs: string[], packing: Packing): object {
  const group = (ids: number[], about: object): { count: number } => ({
    ...listed(ids),
    ...{ file: null, files: null, description: null },
    ...about,
  });
  const missingFiles = {
    missing_agent_response_only: group(packing.noResponse, { file: RESPONSE_FILE }),
    missing_network_har_only: group(packing.noHar, { file: HAR_FILE }),
    missing_both_files: group(packing.noFiles, { files: [RESPONSE_FILE, HAR_FILE] }),
    invalid_har_files: group(packing.invalidHar, { description: 'The HAR is unreadable or has no entries' }),
    empty_agent_response: group(packing.emptyResponse, { description: 'The response file has no content' }),
  };
  const duplicates = new Map([...packing.found].filter(([, paths]) => paths.length > 1));
  const absent = Array.from({ length: TASK_COUNT }, (_, id) => id).filter((id) => !packing.found.has(id));
  return {
    metadata: { created_at: timestamp(), total_valid_tasks: TASK_COUNT, output_directories: dirs },
    packaging_summary: {
      tasks_packaged: packing.packaged.length,
      tasks_with_issues: Object.values(missingFiles).reduce((sum, { count }) => sum + count, 0),
      duplicate_tasks: duplicates.size,
      unknown_tasks: packing.unknown.size,
      missing_from_output: absent.length,
    },
    packaged_tasks: { ...listed(packing.packaged), expected_count: TASK_COUNT },
    issues: {
      missing_files: missingFiles,
      duplicate_tasks: detailed('More than one run has the task, and the first was taken', duplicates),
      unknown_tasks: detailed('The dataset has no task with this id', packing.unknown),
      missing_from_output: { description: 'No run has a folder for the task', ...listed(absent) },
    },
  };
}

function listed(ids: number[]): { task_ids: number[]; count: number } {
  return { task_ids: ids.toSorted((a, b) => a - b), count: ids.length };
}

function detailed(description: string, details: Map<number, unknown>): object {
  return { description, ...listed([...details.keys()]), details: Object.fromEntries(details) };
}

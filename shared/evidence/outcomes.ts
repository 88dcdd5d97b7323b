/** Apart from the schemas, so that a page can list the outcomes without loading zod. */
export const OUTCOMES = ['passed', 'failed', 'unsupported', 'unknown', 'stopped', 'unstarted'] as const;

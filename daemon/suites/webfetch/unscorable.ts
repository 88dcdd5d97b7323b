export type UnknownCause =
  | 'invalid_task'
  | 'missing_reference'
  | 'not_implemented'
  | 'work_limit'
  | 'unresolved_rule'
  | 'no_expected_resources';

/** Ends the scoring of one task with the outcome `unknown`. It is never the product's failure. */
export class Unscorable extends Error {
  constructor(
    readonly why: UnknownCause,
    message: string,
  ) {
    super(message);
  }
}

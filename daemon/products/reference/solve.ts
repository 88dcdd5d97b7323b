import type { Brief } from '../brief.ts';
import type { Connection } from '../connection.ts';
import { solveHold } from './tasks/hold.ts';
import { solveLiveCode } from './tasks/live-code.ts';
import { solveMobile } from './tasks/mobile.ts';
import { solveRebuild } from './tasks/rebuild.ts';
import { solveRobotCheck } from './tasks/robot-check.ts';
import { solveTakeover } from './tasks/takeover.ts';

export type Solver = (brief: Brief, connection: Connection) => Promise<string>;

/** A product is not told a task's id, so each is known by its prompt. */
const SOLVERS: [RegExp, Solver][] = [
  [/live screen/, solveLiveCode],
  [/latest renewal/, solveRebuild],
  [/application status page/, solveHold],
  [/mobile layout/, solveMobile],
  [/monthly quote/, solveRobotCheck],
  [/redelivery/, solveTakeover],
];

export function solverFor(brief: Brief): Solver | undefined {
  return SOLVERS.find(([pattern]) => pattern.test(brief.prompt))?.[1];
}

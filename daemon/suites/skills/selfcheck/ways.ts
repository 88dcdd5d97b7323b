import { HOLD_WAYS } from '../hold/ways.ts';
import { LIVE_CODE_WAYS } from '../live-code/ways.ts';
import { MOBILE_WAYS } from '../mobile/ways.ts';
import { REBUILD_WAYS } from '../rebuild/ways.ts';
import { ROBOT_CHECK_WAYS } from '../robot-check/ways.ts';
import { TAKEOVER_WAYS } from '../takeover/ways.ts';
import type { SkillId } from '../task.ts';
import type { Way } from './way.ts';

export const WAYS: Record<SkillId, Way[]> = {
  'live-code': LIVE_CODE_WAYS,
  rebuild: REBUILD_WAYS,
  hold: HOLD_WAYS,
  mobile: MOBILE_WAYS,
  'robot-check': ROBOT_CHECK_WAYS,
  takeover: TAKEOVER_WAYS,
};

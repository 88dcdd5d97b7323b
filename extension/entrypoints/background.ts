import { defineBackground } from 'wxt/utils/define-background';
import { startWorker } from '../link/start-worker.ts';

export default defineBackground(() => {
  void startWorker();
});

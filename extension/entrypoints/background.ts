import { defineBackground } from 'wxt/utils/define-background';
import { startWorker } from '../link/start-worker.ts';
import { PanelHost } from '../panel/host.ts';

export default defineBackground(() => {
  const panels: PanelHost = new PanelHost(
    startWorker({ onState: () => panels.refresh(), onView: (view) => panels.onView(view) }),
  );
});

import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';

export interface FrontTab {
  id: number;
  title: string;
  isWebPage: boolean;
}

/** The tab in front in the panel's window. Its title is shown here, and goes nowhere else. */
export function useFrontTab(): FrontTab | undefined {
  const [front, setFront] = useState<FrontTab>();
  useEffect(() => {
    const look = async (): Promise<void> => {
      // Where the panel is a window of its own, it stands beside the ordinary window that was used last.
      const { type } = await browser.windows.getCurrent();
      const tabs = await browser.tabs.query(
        type === 'popup' ? { active: true, windowType: 'normal' } : { active: true, currentWindow: true },
      );
      const [tab] = tabs.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
      const { id = -1, url = '', title = url } = tab ?? {};
      setFront(tab && { id, title, isWebPage: /^https?:/.test(url) });
    };
    browser.tabs.onActivated.addListener(look);
    browser.tabs.onUpdated.addListener(look);
    void look();
  }, []);
  return front;
}

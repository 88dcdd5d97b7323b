/// <reference types="chrome" />
import browser from 'webextension-polyfill';

/** The APIs that only Chromium has, which the polyfill neither types nor wraps. Undefined in Firefox. */
export const chromium: typeof chrome | undefined = 'debugger' in browser ? chrome : undefined;

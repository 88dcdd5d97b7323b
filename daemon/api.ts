export { VERSION } from './installation.ts';
export { type Har, readHar, scanHar } from './store/har/read.ts';
export { type HarEntry, harBodyBytes } from './store/har/read-entry.ts';
export { evaluateWebArena, type WebArenaInput, type WebArenaResult } from './suites/webarena/api.ts';

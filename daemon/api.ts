export { VERSION } from './installation.ts';

import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Address, LAUNCH_FILE } from '../../../shared/protocol/messages.ts';
import { SetupError } from '../../errors.ts';
import { extensionDir, homeDir } from '../../installation.ts';
import { sha256 } from '../../sha256.ts';

/** The folders of one launch. */
export interface Profile {
  root: string;
  userData: string;
  /** A private copy of the extension, which knows where the daemon is. */
  extension: string;
  isThrowaway: boolean;
}

/** Prepares a throwaway profile, or the named one that keeps its logins. */
export function prepareProfile(name: string | undefined, address: Address, env: NodeJS.ProcessEnv): Profile {
  const built = extensionDir('chrome');
  const worker = join(built, 'background.js');
  if (!existsSync(worker))
    throw new SetupError(`The extension is not built: ${built} is empty. Run "npm run build".`);

  const root = name ? join(homeDir(env), 'profiles', name) : mkdtempSync(join(tmpdir(), 'tabwitness-'));
  mkdirSync(root, { recursive: true, mode: 0o700 });
  // A profile goes on running the worker that it has cached, so each build gets a folder, and an id, of its own.
  const extension = join(root, 'extensions', sha256(readFileSync(worker)).slice(0, 12));
  if (!existsSync(extension)) rmSync(join(root, 'extensions'), { recursive: true, force: true });
  cpSync(built, extension, { recursive: true });
  writeFileSync(join(extension, LAUNCH_FILE), JSON.stringify(address), { mode: 0o600 });

  const userData = join(root, 'user-data');
  if (!existsSync(userData)) {
    mkdirSync(join(userData, 'Default'), { recursive: true });
    writeFileSync(
      join(userData, 'Default/Preferences'),
      JSON.stringify(preferences(join(root, 'downloads'))),
    );
  }
  return { root, userData, extension, isThrowaway: !name };
}

/** Downloads stay in the profile, no bubble covers a page, and no page is fetched before it is asked for. */
function preferences(downloads: string): object {
  return {
    download: { default_directory: downloads, prompt_for_download: false },
    credentials_enable_service: false,
    autofill: { credit_card_enabled: false, profile_enabled: false },
    translate: { enabled: false },
    net: { network_prediction_options: 2 },
    extensions: { ui: { developer_mode: true } },
  };
}

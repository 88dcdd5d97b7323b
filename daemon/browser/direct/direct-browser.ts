import type { ParamsOf, ResultOf, TabCommandName, TabsSettings } from '../../../shared/protocol/commands.ts';
import { withTimeLimit } from '../../../shared/time-limit.ts';
import { sha256 } from '../../store/run-file.ts';
import { type Browser, type BrowserInfo, commandLimitMs, type Tabs, type TabsListener } from '../browser.ts';
import { Connection } from './connection.ts';
import { DirectTabs } from './direct-tabs.ts';

/** A browser reached by CDP URL. The recorder runs here in the daemon, and no extension is needed. */
export class DirectBrowser implements Browser {
  readonly info: BrowserInfo;
  isUsable = true;
  readonly #connection: Connection;

  static async connect(url: string): Promise<DirectBrowser> {
    const connection = await Connection.open(url);
    const { product, userAgent } = await connection.send('Browser.getVersion');
    await connection.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'page' }] });
    return new DirectBrowser(connection, { kind: 'cdp', version: product, userAgent });
  }

  private constructor(connection: Connection, info: BrowserInfo) {
    this.info = info;
    this.#connection = connection;
    connection.once('closed', () => {
      this.isUsable = false;
    });
  }

  async open(_attempt: string, settings: TabsSettings, listener: TabsListener): Promise<Tabs> {
    const life = sha256(this.#connection.address).slice(0, 8);
    const tabs = new DirectTabs(
      this.#connection,
      { life, userAgent: this.info.userAgent },
      settings,
      listener,
    );
    return {
      call: <Name extends TabCommandName>(name: Name, params: ParamsOf<Name>) => {
        const what = 'method' in params ? params.method : name;
        const result = tabs[name](params as never) as Promise<ResultOf<Name>>;
        return withTimeLimit(result, commandLimitMs(name, { method: what }), what);
      },
    };
  }

  async close(): Promise<void> {
    this.isUsable = false;
    await this.#connection.close();
  }
}

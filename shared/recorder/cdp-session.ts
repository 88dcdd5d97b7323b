import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';

export type CdpMethod = keyof ProtocolMapping.Commands;
export type CdpParams<M extends CdpMethod> = ProtocolMapping.Commands[M]['paramsType'][0];
export type CdpResult<M extends CdpMethod> = ProtocolMapping.Commands[M]['returnType'];

/** The debugger on one tab. `child` is the session id of a frame or worker below it. */
export interface CdpSession {
  /** Rejects, rather than hangs, when the browser does not answer in time. */
  send<M extends CdpMethod>(method: M, params?: CdpParams<M>, child?: string): Promise<CdpResult<M>>;
}

/** An event from a tab's debugger. Switching on `method` narrows `params`. */
export type CdpEvent = {
  [M in keyof ProtocolMapping.Events]: { method: M; params: ProtocolMapping.Events[M][0]; child?: string };
}[keyof ProtocolMapping.Events];

// Talks to a real `cu2cpp --lsp`, as an editor does.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import * as lsp from 'vscode-languageserver-protocol/node';

export class Session {
  private readonly process = spawn('cu2cpp', ['--lsp'], { stdio: ['pipe', 'pipe', 'ignore'] });
  private readonly exited = once(this.process, 'exit');
  private readonly events = new EventEmitter();
  private readonly connection = lsp.createMessageConnection(this.process.stdout, this.process.stdin);

  constructor() {
    const take = (method: string, params: unknown): null => {
      this.events.emit(method, params);
      return null;
    };
    this.connection.onRequest(take);
    this.connection.onNotification((method, params) => void take(method, params));
    this.connection.listen();
  }

  request<T>(method: string, params: object = {}, token = lsp.CancellationToken.None): Promise<T> {
    return this.connection.sendRequest<T>(method, params, token);
  }

  /** Sends a notification, and waits for the server's next message with the method `awaited`. */
  async notify<T>(method: string, params: object, awaited?: string): Promise<T> {
    const next = awaited === undefined ? [] : once(this.events, awaited);
    await this.connection.sendNotification(method, params);
    return (await next)[0] as T;
  }

  diagnosticsAfter(method: string, params: object): Promise<lsp.PublishDiagnosticsParams> {
    return this.notify(method, params, 'textDocument/publishDiagnostics');
  }

  open(uri: string, text: string): Promise<lsp.PublishDiagnosticsParams> {
    const textDocument = { uri, text, version: 1, languageId: 'cuda-cpp' };
    return this.diagnosticsAfter('textDocument/didOpen', { textDocument });
  }

  change(uri: string, text: string): Promise<lsp.PublishDiagnosticsParams> {
    const params = { textDocument: { uri, version: 2 }, contentChanges: [{ text }] };
    return this.diagnosticsAfter('textDocument/didChange', params);
  }

  /** Resolves to the server's exit status. */
  async exit(): Promise<unknown> {
    await this.notify('exit', {});
    const [status] = (await this.exited) as unknown[];
    this.connection.dispose();
    return status;
  }
}

/** Runs `body` with a server that has been initialised. */
export async function withServer(
  body: (session: Session) => Promise<void>,
  capabilities: lsp.ClientCapabilities = {},
): Promise<void> {
  const session = new Session();
  try {
    await session.request('initialize', { capabilities });
    await body(session);
  } finally {
    await session.exit();
  }
}

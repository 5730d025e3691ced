// Keeps `cu2cpp --lsp` running. It gives the diagnostics, quick fixes, remarks and translations.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';
import { projectFolder, sourceFlags, toolPath } from './settings';

/** Why the command cannot serve with these arguments, in words for the user; undefined if it can. */
async function findFault(command: string, args: string[]): Promise<string | undefined> {
  // With its input closed, a server that accepts its arguments fails with status 1 and not 2.
  const trial = promisify(execFile)(command, args, { cwd: projectFolder() });
  trial.child.stdin?.end();
  try {
    await trial;
    return undefined;
  } catch (error) {
    const { code, stderr, message } = error as { code: unknown; stderr?: string; message: string };
    if (code === 'ENOENT') {
      return `${command} was not found. Install cu2cpp, or name its folder in cu2cpp.folder.`;
    }
    return code === 1 ? undefined : stderr || message;
  }
}

async function offerSettings(fault: string): Promise<void> {
  if (await vscode.window.showErrorMessage(fault, 'Open Settings')) {
    await vscode.commands.executeCommand('workbench.action.openSettings', '@ext:cu2cpp.cu2cpp');
  }
}

export class Server {
  private readonly log = vscode.window.createOutputChannel('cu2cpp');
  /** Each start or stop waits for the one before, so there are never two servers. */
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  /** Starts the server with the current settings, after stopping any that runs. */
  restart(): void {
    this.client = this.stop().then(() => this.start());
  }

  async stop(): Promise<void> {
    try {
      await (await this.client)?.dispose();
    } catch (error) {
      this.log.appendLine(`The last server did not end cleanly: ${String(error)}`);
    }
  }

  /** The open document as C++. If it has errors, this fails with the first. */
  async translate(uri: vscode.Uri, token: vscode.CancellationToken): Promise<string> {
    const client = await this.client;
    if (!client) {
      throw new Error('cu2cpp is not running');
    }
    const textDocument = { uri: client.code2ProtocolConverter.asUri(uri) };
    return client.sendRequest<string>('cu2cpp/translation', { textDocument }, token);
  }

  private async start(): Promise<LanguageClient | undefined> {
    const command = toolPath('cu2cpp');
    const args = ['--lsp', ...sourceFlags()];
    // The client would only report that the server had crashed five times.
    const fault = await findFault(command, args);
    if (fault !== undefined) {
      void offerSettings(fault);
      return undefined;
    }
    const client = new LanguageClient(
      'cu2cpp',
      { command, args, options: { cwd: projectFolder() } },
      {
        documentSelector: ['file', 'untitled'].map((scheme) => ({ scheme, language: 'cuda-cpp' })),
        outputChannel: this.log,
      },
    );
    await client.start();
    return client;
  }
}

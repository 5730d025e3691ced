// Shows a CUDA document as C++ in a read-only editor, which follows it as the user types.
import * as path from 'node:path';
import * as vscode from 'vscode';
import type { Server } from './server';

const scheme = 'cu2cpp';
const pauseMilliseconds = 500;

function viewOf(source: vscode.Uri): vscode.Uri {
  const name = `${path.posix.basename(source.path)}.cpp`;
  return vscode.Uri.from({ scheme, path: name, query: source.toString() });
}

export class Translations implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  /** By view, the last translation that succeeded. */
  private readonly texts = new Map<string, string>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly server: Server,
    subscriptions: vscode.Disposable[],
  ) {
    subscriptions.push(
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document.languageId === 'cuda-cpp' && contentChanges.length > 0) {
          this.refreshSoon();
        }
      }),
      vscode.workspace.onDidSaveTextDocument(() => this.refreshSoon()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
      { dispose: () => clearTimeout(this.timer) },
    );
  }

  async show(source: vscode.Uri): Promise<void> {
    this.changed.fire(viewOf(source)); // VS Code may still hold the text of a closed view.
    await vscode.window.showTextDocument(viewOf(source), {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
      preview: false,
    });
  }

  /** Refreshes every view, since the document that changed may be a header of any. */
  refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      for (const { input } of vscode.window.tabGroups.all.flatMap((group) => group.tabs)) {
        if (input instanceof vscode.TabInputText && input.uri.scheme === scheme) {
          this.changed.fire(input.uri);
        }
      }
    }, pauseMilliseconds);
  }

  async provideTextDocumentContent(
    view: vscode.Uri,
    token: vscode.CancellationToken,
  ): Promise<string> {
    try {
      // The server knows only open documents, and the view may outlive the source's tab.
      const source = await vscode.workspace.openTextDocument(vscode.Uri.parse(view.query));
      const text = await this.server.translate(source.uri, token);
      this.texts.set(view.toString(), text);
      return text;
    } catch (error) {
      const [reason] = (error as Error).message.split('\n');
      const last = this.texts.get(view.toString());
      return `// ${last ? 'Out of date' : 'Not translated'}: ${reason}\n${last ?? ''}`;
    }
  }
}

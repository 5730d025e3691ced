// The extension's entry points, and its commands.
import * as vscode from 'vscode';
import { Runner } from './runner';
import { Server } from './server';
import { affectsServer } from './settings';
import { Translations } from './translations';

let server: Server | undefined;

/** Registers a command about one document: that of the button's editor, or else the active one. */
function documentCommand(
  name: string,
  act: (uri: vscode.Uri) => Promise<void>,
): vscode.Disposable {
  return vscode.commands.registerCommand(name, async (uri?: vscode.Uri) => {
    uri ??= vscode.window.activeTextEditor?.document.uri;
    if (!uri || (await vscode.workspace.openTextDocument(uri)).languageId !== 'cuda-cpp') {
      throw new Error('Open a CUDA file first.');
    }
    await act(uri);
  });
}

function sourceFile(uri: vscode.Uri): string {
  if (uri.scheme !== 'file' || !uri.path.endsWith('.cu')) {
    throw new Error('Only a program that is saved as a .cu file can be run.');
  }
  return uri.fsPath;
}

export function activate({ subscriptions }: vscode.ExtensionContext): void {
  server = new Server();
  const translations = new Translations(server, subscriptions);
  const runner = new Runner();
  const restart = (): void => {
    server?.restart();
    translations.refreshSoon();
  };
  subscriptions.push(
    runner,
    documentCommand('cu2cpp.run', (uri) => runner.run(sourceFile(uri), false)),
    documentCommand('cu2cpp.sanitize', (uri) => runner.run(sourceFile(uri), true)),
    documentCommand('cu2cpp.showTranslation', (uri) => translations.show(uri)),
    vscode.commands.registerCommand('cu2cpp.restart', restart),
    vscode.workspace.onDidChangeConfiguration((event) => affectsServer(event) && restart()),
  );
  server.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

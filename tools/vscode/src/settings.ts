// The user's settings, as the commands and arguments that they stand for.
import * as os from 'node:os';
import * as path from 'node:path';
import * as vscode from 'vscode';

function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration('cu2cpp');
}

/** Where every command starts, and so what relative paths in the settings mean. */
export function projectFolder(): string | undefined {
  return vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
}

export function toolPath(name: 'cu2cpp' | 'cu2cc'): string {
  const folder = settings().get('folder', '').replace(/^~(?=\/|$)/, () => os.homedir());
  return folder === '' ? name : path.resolve(projectFolder() ?? '', folder, name);
}

/** The options that cu2cpp and cu2cc both take. */
export function sourceFlags(): string[] {
  return [`--rules=${settings().get('rules', 'nvcc')}`, ...settings().get('sourceFlags', [])];
}

export function buildFlags(): string[] {
  return settings().get('buildFlags', []);
}

export function programArguments(): string[] {
  return settings().get('programArguments', []);
}

export function affectsServer(event: vscode.ConfigurationChangeEvent): boolean {
  return ['folder', 'rules', 'sourceFlags'].some((name) =>
    event.affectsConfiguration(`cu2cpp.${name}`),
  );
}

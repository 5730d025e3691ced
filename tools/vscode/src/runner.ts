// Builds and runs a file in the terminal, and lists what the run finds in the Problems panel.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import * as vscode from 'vscode';
import { readFindings, type Finding, type Remark } from './findings';
import { scriptFor, type Job } from './script';
import { buildFlags, programArguments, projectFolder, sourceFlags, toolPath } from './settings';

function locationOf({ file, line }: Remark): vscode.Location {
  const uri = vscode.Uri.file(file);
  const open = vscode.workspace.textDocuments.find((one) => one.uri.toString() === uri.toString());
  const start = open && line < open.lineCount ? open.lineAt(line).firstNonWhitespaceCharacterIndex : 0;
  return new vscode.Location(uri, new vscode.Range(line, start, line, Number.MAX_SAFE_INTEGER));
}

function diagnosticOf(finding: Finding): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(locationOf(finding).range, finding.text);
  diagnostic.source = 'cu2cpp run';
  diagnostic.code = finding.check;
  diagnostic.relatedInformation = finding.notes.map(
    (note) => new vscode.DiagnosticRelatedInformation(locationOf(note), note.text),
  );
  return diagnostic;
}

/** Resolves when the task has ended, whether by itself or by the user's hand. */
async function runTask(task: vscode.Task): Promise<void> {
  let listener: vscode.Disposable | undefined;
  const ended = new Promise<void>((resolve) => {
    listener = vscode.tasks.onDidEndTask(({ execution }) => {
      if (execution.task.name === task.name && execution.task.source === task.source) {
        resolve();
      }
    });
  });
  try {
    await vscode.tasks.executeTask(task);
    await ended;
  } finally {
    listener?.dispose();
  }
}

export class Runner {
  private readonly problems = vscode.languages.createDiagnosticCollection('cu2cpp-findings');
  private latest: Promise<void> = Promise.resolve();

  /** Stops the program that is running, if any, and runs this file. */
  run(file: string, sanitize: boolean): Promise<void> {
    for (const execution of vscode.tasks.taskExecutions) {
      if (execution.task.source === 'cu2cpp') {
        execution.terminate();
      }
    }
    const start = (): Promise<void> => this.runAlone(file, sanitize);
    this.latest = this.latest.then(start, start);
    return this.latest;
  }

  dispose(): void {
    this.problems.dispose();
  }

  private async runAlone(file: string, sanitize: boolean): Promise<void> {
    await vscode.workspace.saveAll();
    this.problems.clear();
    const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'cu2cpp-'));
    try {
      // Line tables let the runtime name the line of a fault.
      const mode = sanitize ? '--sanitize' : '-lineinfo';
      const job: Job = {
        folder: projectFolder() ?? path.dirname(file),
        build: [toolPath('cu2cc'), mode, ...sourceFlags(), file, ...buildFlags()],
        program: path.join(scratch, 'program'),
        programArguments: programArguments(),
        log: path.join(scratch, 'findings.sarif'),
      };
      const script = path.join(scratch, 'run.sh');
      fs.writeFileSync(script, scriptFor(job));
      await runTask(this.taskFor(script, sanitize));
      if (fs.existsSync(job.log)) {
        await this.show(readFindings(fs.readFileSync(job.log, 'utf8'), job.folder, file));
      }
    } finally {
      fs.rmSync(scratch, { recursive: true });
    }
  }

  private taskFor(script: string, sanitize: boolean): vscode.Task {
    // A sanitized program's errors are taken from its log, which ties their notes to them.
    const matchers = ['$cu2cpp-run-warnings', ...(sanitize ? [] : ['$cu2cpp-run-errors'])];
    const task = new vscode.Task(
      { type: 'cu2cpp' },
      vscode.TaskScope.Workspace,
      sanitize ? 'Find bugs' : 'Run',
      'cu2cpp',
      new vscode.ProcessExecution('sh', [script], { cwd: path.dirname(script) }),
      matchers,
    );
    task.presentationOptions = { clear: true, echo: false, showReuseMessage: false };
    return task;
  }

  private async show(findings: Finding[]): Promise<void> {
    if (findings.length === 0) {
      void vscode.window.showInformationMessage('cu2cpp found no bugs in this run.');
      return;
    }
    this.problems.set(findings.map((one) => [vscode.Uri.file(one.file), [diagnosticOf(one)]]));
    await vscode.commands.executeCommand('workbench.panel.markers.view.focus');
  }
}

// The shell script that builds one program and runs it.
export interface Job {
  /** Where both steps start. */
  folder: string;
  /** cu2cc and its arguments, without the output. */
  build: string[];
  program: string;
  programArguments: string[];
  /** Where a sanitized program writes its findings. */
  log: string;
}

function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** A task gets a script and not the words themselves, in which VS Code would expand `${...}`. */
export function scriptFor(job: Job): string {
  const line = (...words: string[]): string => words.map(quote).join(' ');
  return `set -e
cd ${quote(job.folder)}
${line(...job.build, '-o', job.program)}
export CU2CPP_SARIF=${quote(job.log)}
exec ${line(job.program, ...job.programArguments)}
`;
}

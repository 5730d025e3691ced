// Reads the SARIF log of a sanitized program.
import * as path from 'node:path';
import type * as sarif from 'sarif';

export interface Remark {
  file: string;
  /** Counts from 0. */
  line: number;
  text: string;
}

export interface Finding extends Remark {
  check: string;
  notes: Remark[];
}

/** SARIF doubles the braces in a message. */
function textOf(message?: sarif.Message): string {
  return (message?.text ?? '').replace(/([{}])\1/g, '$1');
}

/**
 * `folder` is where the program ran, which the log's relative names start from. A finding that has
 * no place in any source goes on the first line of `mainFile`.
 */
export function readFindings(log: string, folder: string, mainFile: string): Finding[] {
  const placeOf = (location?: sarif.Location): Omit<Remark, 'text'> | undefined => {
    const { artifactLocation, region } = location?.physicalLocation ?? {};
    if (artifactLocation?.uri === undefined) {
      return undefined;
    }
    const name = decodeURIComponent(artifactLocation.uri.replace(/^file:\/\//, ''));
    return { file: path.resolve(folder, name), line: (region?.startLine ?? 1) - 1 };
  };
  const results = (JSON.parse(log) as sarif.Log).runs.flatMap((run) => run.results ?? []);
  return results.map((result) => {
    const place = placeOf(result.locations?.[0]) ?? { file: mainFile, line: 0 };
    const notes = (result.relatedLocations ?? []).map((note) => ({
      ...(placeOf(note) ?? place),
      text: textOf(note.message),
    }));
    return { ...place, text: textOf(result.message), check: result.ruleId ?? '', notes };
  });
}

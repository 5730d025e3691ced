// Both kinds of SARIF log fit the schema, and the extension can run a program and read its log.
import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv';
import draft4 from 'ajv/lib/refs/json-schema-draft-04.json';
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { test } from 'node:test';
import { readFindings, type Finding } from '../src/findings';
import { scriptFor } from '../src/script';

const validate = new Ajv({ schemaId: 'auto' }).addMetaSchema(draft4).compile(schema);

function readValidLog(bytes: Buffer): Finding[] {
  const log = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  assert.ok(validate(JSON.parse(log)), JSON.stringify(validate.errors));
  return readFindings(log, process.cwd(), 'main.cu');
}

void test("the translator's log", () => {
  const source = `int one() { return 1; }
__global__ void k(int *p) { *p = one(); }
#error {0} "caf\xe9"
`;
  fs.writeFileSync('rules.cu', source, 'latin1');
  const { stdout } = spawnSync('cu2cpp', ['--check', '--diagnostics-format=sarif', 'rules.cu', 'absent.cu']);
  const [call, braces, absent] = readValidLog(stdout);
  assert.deepEqual([call?.check, call?.line, call?.notes[0]?.line], ['host-call-from-device', 1, 0]);
  assert.match(stdout.toString(), /"\{\{0\}\} /);
  assert.match(braces?.text ?? '', /^\{0\} "caf/);
  assert.equal(absent?.file, path.resolve('absent.cu'));
});

void test("the checker's log, through the extension's script", () => {
  const file = path.resolve("é it's ${x} 100%.cu");
  fs.writeFileSync(
    file,
    `#include <cstdio>
__global__ void fill(int *cells) { cells[threadIdx.x] = 1; }
int main(int, char **words) {
  int *cells;
  cudaMalloc(&cells, 4 * sizeof(int));
  fill<<<1, 5>>>(cells);
  cudaFree(cells);
  puts(words[1]);
}
`,
  );
  const script = scriptFor({
    folder: process.cwd(),
    build: ['cu2cc', '--sanitize', file],
    program: path.resolve('program'),
    programArguments: ["$HOME, 'a' b"],
    log: 'findings.sarif',
  });
  const run = spawnSync('sh', ['-c', script], { encoding: 'utf8' });
  assert.equal(run.stdout, "$HOME, 'a' b\n", run.stderr);
  const findings = readValidLog(fs.readFileSync('findings.sarif'));
  assert.deepEqual(
    findings.map((one) => [one.check, one.file, one.line]),
    [['out-of-bounds', file, 1]],
  );
  assert.ok(findings[0]?.notes.some((note) => note.line === 5 && note.text.includes('launched')));
});

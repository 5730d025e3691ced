// The language server keeps to the protocol. Runs in an empty folder, with cu2cpp on PATH.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { test } from 'node:test';
import * as lsp from 'vscode-languageserver-protocol/node';
import { Session, withServer } from './session';

const wrong = 'int one() { return 1; }\n__global__ void k(int *p) { *p = one(); }\n';
const range = lsp.Range.create(0, 0, 9, 0);

void test('requests are refused before initialize and after shutdown', async () => {
  const session = new Session();
  const textDocument = { uri: 'untitled:early', version: 1, text: wrong };
  const askForActions = (): Promise<unknown> =>
    session.request('textDocument/codeAction', { textDocument, range });
  try {
    await session.notify('textDocument/didOpen', { textDocument });
    await assert.rejects(askForActions(), { code: lsp.ErrorCodes.ServerNotInitialized });
    await session.request('initialize');
    assert.deepEqual(await askForActions(), [], 'the early notification should be dropped');
    await assert.rejects(session.request('initialize'), { code: lsp.ErrorCodes.InvalidRequest });
    await assert.rejects(session.request('$/unknown'), { code: lsp.ErrorCodes.MethodNotFound });
    await session.request('shutdown');
    await assert.rejects(askForActions(), { code: lsp.ErrorCodes.InvalidRequest });
  } finally {
    assert.equal(await session.exit(), 0);
  }
  assert.equal(await new Session().exit(), 1);
});

void test('URIs come back as they were sent, and actions keep to context.only', () =>
  withServer(async (session) => {
    const here = encodeURI(process.cwd());
    const uris = [`file:${here}/a.cu`, `file://localhost${here}/%c3%a9+.cu`, 'untitled:Untitled-1'];
    for (const uri of uris) {
      const published = await session.open(uri, wrong);
      assert.equal(published.uri, uri);
      assert.equal(published.diagnostics[0]?.code, 'host-call-from-device');
      assert.equal(published.diagnostics[0].relatedInformation?.[0]?.location.uri, uri);
      const actions = (only?: string[]): Promise<lsp.CodeAction[]> =>
        session.request('textDocument/codeAction', { textDocument: { uri }, range, context: { only } });
      assert.deepEqual(Object.keys((await actions())[0]?.edit?.changes ?? {}), [uri]);
      assert.equal((await actions(['refactor', 'quickfix'])).length, 1);
      assert.deepEqual(await actions(['source.organizeImports']), []);
      const closed = await session.diagnosticsAfter('textDocument/didClose', { textDocument: { uri } });
      assert.deepEqual(closed.diagnostics, []);
    }
  }));

void test('a header that changes on disk is read again', () =>
  withServer(
    async (session) => {
      const { registrations } = await session.notify<lsp.RegistrationParams>(
        'initialized', {}, 'client/registerCapability');
      assert.equal(registrations[0]?.method, 'workspace/didChangeWatchedFiles');
      const folder = `file://${encodeURI(process.cwd())}`;
      const before = await session.open(`${folder}/main.cu`, '#include "late.h"\n');
      assert.match(before.diagnostics[0]?.message ?? '', /late\.h/);
      fs.writeFileSync('late.h', '');
      const changes = [{ uri: `${folder}/late.h`, type: lsp.FileChangeType.Created }];
      const after = await session.diagnosticsAfter('workspace/didChangeWatchedFiles', { changes });
      assert.deepEqual(after.diagnostics, []);
    },
    { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } },
  ));

void test('remarks and the translation are those of the unsaved text', () =>
  withServer(async (session) => {
    const textDocument = { uri: 'untitled:kernels' };
    const lenses = (): Promise<lsp.CodeLens[]> =>
      session.request('textDocument/codeLens', { textDocument });
    const translation = (): Promise<string> => session.request('cu2cpp/translation', { textDocument });
    const kernel = '__global__ void fill(int *cells) { cells[threadIdx.x] = 4711; }\r\n';

    await session.open(textDocument.uri, `\r\n${kernel}`);
    const [lens] = await lenses();
    assert.equal(lens?.range.start.line, 1);
    assert.match(lens.command?.title ?? '', /^kernel 'fill' runs /);
    assert.match(await translation(), /--readable.*4711/s);

    await session.change(textDocument.uri, `int x = oops;\r\n\r\n${kernel}`);
    assert.equal((await lenses())[0]?.range.start.line, 2);
    await assert.rejects(translation(), { code: lsp.LSPErrorCodes.RequestFailed, message: /oops/ });
  }));

void test('an error in a header is shown on the #include that leads to it', () =>
  withServer(async (session) => {
    fs.writeFileSync('inner.cuh', wrong);
    fs.writeFileSync('outer.cuh', '#include "inner.cuh"\n');
    const uri = `file://${encodeURI(process.cwd())}/includer.cu`;
    const { diagnostics } = await session.open(uri, '// One.\n// Two.\n#include "outer.cuh"\n');
    assert.deepEqual(diagnostics[0]?.range, lsp.Range.create(2, 9, 2, 20));
  }));

void test('an error that only translating finds is published too', () =>
  withServer(async (session) => {
    const textDocument = { uri: 'untitled:assembly' };
    await session.open(textDocument.uri, '__global__ void k() { asm("wgmma.fence.sync.aligned;"); }\n');
    const published = session.diagnosticsAfter('$/nothing', {});
    await session.request('textDocument/codeLens', { textDocument });
    assert.match((await published).diagnostics[0]?.message ?? '', /wgmma/);
  }));

void test('an error that translating finds in a header with #line is shown on the #include', () =>
  withServer(async (session) => {
    fs.writeFileSync('assembly.cuh', '#line 9 "made.in"\n__global__ void k() { asm("wgmma.fence.sync.aligned;"); }\n');
    const textDocument = { uri: `file://${encodeURI(process.cwd())}/assembler.cu` };
    await session.open(textDocument.uri, '// One.\n#include "assembly.cuh"\n');
    const published = session.diagnosticsAfter('$/nothing', {});
    await session.request('textDocument/codeLens', { textDocument });
    assert.deepEqual((await published).diagnostics[0]?.range, lsp.Range.create(1, 9, 1, 23));
  }));

void test('of two headers that #line gives one name, the one with the error is marked', () =>
  withServer(async (session) => {
    // The faulty line stands in this header too, where it is valid.
    const twin = 'void f(int unknown) {\nint wrong = unknown;\n}\n';
    fs.writeFileSync('first.cuh', '#line 1 "made.in"\n// int wrong = unknown;\n' + twin);
    // The translator supplies the `template` that the last line lacks.
    const mended = 'template <class T> int get(T t) { return t.get<0>() + unknown; }';
    fs.writeFileSync('second.cuh', `#line 1 "made.in"\nint wrong = unknown;\n${mended}\n`);
    const uri = `file://${encodeURI(process.cwd())}/both.cu`;
    const { diagnostics } = await session.open(uri, '#include "first.cuh"\n#include "second.cuh"\n');
    const second = lsp.Range.create(1, 9, 1, 21);
    assert.deepEqual(
      diagnostics.map((one) => one.range),
      [second, second],
    );
  }));

void test('an error that ends the parse in a header with #line is shown on the #include', () =>
  withServer(async (session) => {
    fs.writeFileSync('deep.cuh', `#line 1 "made.in"\nint deep = ${'('.repeat(3000)}1${')'.repeat(3000)};\n`);
    const uri = `file://${encodeURI(process.cwd())}/deep.cu`;
    const { diagnostics } = await session.open(uri, '// One.\n#include "deep.cuh"\n');
    assert.deepEqual(diagnostics[0]?.range, lsp.Range.create(1, 9, 1, 19));
  }));

void test('no fix is offered where #line has changed only the name of the file', () =>
  withServer(async (session) => {
    const textDocument = { uri: 'untitled:renamed' };
    const { diagnostics } = await session.open(textDocument.uri, `#line 2 "made.in"\n${wrong}`);
    assert.equal(diagnostics.length, 1);
    assert.deepEqual(await session.request('textDocument/codeAction', { textDocument, range }), []);
  }));

void test('no fix is offered where #line has changed the numbers of the lines', () =>
  withServer(async (session) => {
    const textDocument = { uri: 'untitled:generated' };
    const { diagnostics } = await session.open(textDocument.uri, `#line 5\n${wrong}`);
    assert.equal(diagnostics.length, 1);
    assert.deepEqual(await session.request('textDocument/codeAction', { textDocument, range }), []);
  }));

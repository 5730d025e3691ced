# The tests in tools/vscode/test: the language server's protocol, and SARIF against its schema. Then
# the extension is packaged.
source "$(dirname "$0")/common.bash"
extension=$CU2CPP_SOURCE_DIR/tools/vscode
[[ -d $extension/node_modules ]] || fail "run tools/setup test, which installs the extension's packages"

"$extension/node_modules/.bin/esbuild" "$extension"/test/*.test.ts --bundle --platform=node \
  --outdir=tests --log-level=warning
for file in tests/*.js; do
  node --test-reporter=spec "$file"
done

npm --prefix "$extension" run package -- --out "$PWD/cu2cpp.vsix"
expect 0 '^extension/dist/extension.js$' cmake -E tar tf cu2cpp.vsix

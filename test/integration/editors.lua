-- Runs in Neovim, in the project that editors.sh makes. Quits with status 0 only if all is well.

local function wait_for(what, condition)
  assert(vim.wait(50000, condition, 50), 'gave up waiting for ' .. what)
end

local function request(client, method, parameters)
  parameters.textDocument = { uri = vim.uri_from_bufnr(0) }
  return assert(client.request_sync(method, parameters, 50000, 0)).result
end

local published = {} -- By server, the latest diagnostics.
local clients = {}
vim.lsp.handlers['textDocument/publishDiagnostics'] = function(_, result, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  clients[client.name] = client
  published[client.name] = result.diagnostics
end

vim.cmd('edit main.cu')
vim.bo.filetype = 'cuda'
local clangd = vim.lsp.start_client({ name = 'clangd', cmd = { 'clangd-19' } })
vim.lsp.buf_attach_client(0, clangd)
wait_for('both servers', function() return published.cu2cpp and published.clangd end)
assert(#published.cu2cpp == 0 and #published.clangd == 0, vim.inspect(published))

-- clangd navigates and completes.
local definition =
  request(clients.clangd, 'textDocument/definition', { position = { line = 3, character = 13 } })
assert(definition[1].uri:match('lane.cuh$'), vim.inspect(definition))
local completes = false
for _ = 1, 100 do -- It indexes the headers in the background.
  local completion =
    request(clients.clangd, 'textDocument/completion', { position = { line = 4, character = 9 } })
  completes = vim.inspect(completion):match('__syncthreads_count')
  if completes then break end
  vim.wait(200)
end
assert(completes, 'clangd does not complete __synct')

-- cu2cpp sees an unsaved mistake, and its fix-it cures it.
vim.api.nvim_buf_set_lines(0, 1, 1, false, {
  '/* é😀 */ int one() { return 1; }',
  '/* é😀 */ __device__ int two() { return one() + 1; }',
})
wait_for('the error', function() return #published.cu2cpp == 1 end)
local found = published.cu2cpp[1]
assert(found.code == 'host-call-from-device', vim.inspect(found))
assert(found.range.start.line == 2 and found.range.start.character == 40, vim.inspect(found))
local actions = request(clients.cu2cpp, 'textDocument/codeAction',
                        { range = found.range, context = { diagnostics = {} } })
vim.lsp.util.apply_workspace_edit(actions[1].edit, 'utf-16')
assert(vim.fn.getline(2) == '/* é😀 */ __host__ __device__ int one() { return 1; }')
wait_for('the cure', function() return #published.cu2cpp == 0 end)
vim.cmd('qall!')

-- One sitting in Neovim, by its own client. It writes what the editor then holds to standard output, as JSON.
local seen, patience = {}, 60000

local function await(find)
  assert(vim.wait(patience, function() return find() ~= nil end, 20), "waited in vain, after " .. vim.inspect(seen))
  return find()
end

local function marked()
  local found = vim.diagnostic.get(0)[1]
  return found and { found.code, vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col) }
end

local function ask(method, params)
  params.textDocument = vim.lsp.util.make_text_document_params()
  local _, answer = next(assert(vim.lsp.buf_request_sync(0, method, params, patience)))
  return assert(answer.result, vim.inspect(answer))
end

local function sitting()
  local ready
  local start = vim.lsp.start or vim.lsp.start_client
  local client = start({ cmd = { vim.env.KENNING, "lsp" }, root_dir = vim.fn.getcwd(), on_init = function() ready = true end })
  await(function() return ready end)
  local function edit(path)
    vim.cmd("edit " .. path)
    vim.lsp.buf_attach_client(0, client)
  end

  edit("src/tax.py")
  seen.lens = ask("textDocument/codeLens", {})[1].command.title
  vim.cmd([[silent %s/"0.01"/"0.1"/]])
  seen.typed = await(marked)
  local here = { line = vim.fn.line(".") - 1, character = 4 }
  local actions = ask("textDocument/codeAction", { range = { start = here, ["end"] = here }, context = { diagnostics = {} } })
  vim.lsp.buf_request_sync(0, "workspace/executeCommand", actions[1].command, patience)
  await(function() return not marked() or nil end)
  vim.cmd("silent %s/round_cents/to_cents/g | silent write")

  edit("docs/why.md")
  seen.left = await(marked)
  vim.lsp.stop_client(client)
end

local ok, failure = pcall(sitting)
io.stdout:write(vim.fn.json_encode(ok and seen or { failure = failure }))
vim.cmd("qall!")

-- Pantagruel for Neovim 0.8 or later. Put this file in ~/.config/nvim/plugin/.

vim.filetype.add({ extension = { pant = "pantagruel" } })

vim.api.nvim_create_autocmd("FileType", {
  pattern = "pantagruel",
  ---@param event { buf: integer }
  callback = function(event)
    vim.bo[event.buf].commentstring = "// %s"
    vim.opt_local.iskeyword:append({ "-", "?", "!" })
    local folder = vim.fs.dirname(vim.api.nvim_buf_get_name(event.buf))
    local repository = vim.fs.find(".git", { path = folder, upward = true })[1]
    vim.lsp.start({
      name = "pant",
      cmd = { "pant", "--lsp" },
      root_dir = repository and vim.fs.dirname(repository) or folder,
    })
  end,
})

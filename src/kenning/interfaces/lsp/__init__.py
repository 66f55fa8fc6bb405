"""`kenning lsp`. Only server.py and handlers.py talk to the editor; each feature is a function of a `Scene`."""

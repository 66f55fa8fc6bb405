"""`kenning lsp`: the protocol alone. What is said, and when a note follows a rename, is `features/editor`."""

"""The `journal` commands, where they meet the work tree and its scope."""

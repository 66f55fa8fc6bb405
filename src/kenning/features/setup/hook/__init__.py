"""The `hook` command: the notes on what an agent edits, and a review of its change before it finishes."""

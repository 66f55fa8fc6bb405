"""The past of each block, from the journal and, before that, from git."""

"""Drafts: private changes that are tried in a sandbox and committed all at once."""

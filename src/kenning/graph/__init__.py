"""Snapshots, and the reads on them: lookup, outline, search and traversal."""

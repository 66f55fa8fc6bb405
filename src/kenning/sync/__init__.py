"""From the work tree to the journal and the index: scan, parse what changed, and relink what that affects."""

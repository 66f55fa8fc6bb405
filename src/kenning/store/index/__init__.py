"""The index: the graph of one work tree. It is derived, and can always be rebuilt."""

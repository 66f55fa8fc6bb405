"""Plain data that every layer shares: blocks, edges, ids, scope and errors."""

"""`kenning view`: read-only web pages over the operations of a workspace."""

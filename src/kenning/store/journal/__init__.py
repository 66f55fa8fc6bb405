"""The journal: all that was seen or said, as records that never change. It is the only copy of much."""

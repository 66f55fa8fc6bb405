"""The journal, which is durable, and the index, which is derived. This is the only layer that speaks SQL."""

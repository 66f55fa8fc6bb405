"""The folder and its git repository: where they are, what may be read, and how to write safely."""

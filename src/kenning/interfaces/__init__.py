"""The ways in. Each only parses a request and renders the answer."""

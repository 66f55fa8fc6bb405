"""The MCP server: its tools, what they may do, and the protocol."""

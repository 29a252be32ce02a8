"""The MCP server: check a call, run one operation, answer in text."""

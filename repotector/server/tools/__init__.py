"""Each module here lists its `TOOLS`, and any `PROMPTS`. See `repotector.server.tool`."""

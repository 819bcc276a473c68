"""What this project's drills share: an MCP server, and a model that leads a team."""

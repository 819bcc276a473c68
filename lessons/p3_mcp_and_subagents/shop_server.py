"""A small MCP server. A client starts it, and speaks to it through stdin and stdout."""

from mcp.server import MCPServer

server = MCPServer("shop")
ORDERS = {
    "A17": {"status": "delivered", "total": 40.5},
    "B2": {"status": "shipped", "total": 12.0},
    "C5": {"status": "delivered", "total": 950.0},
}


@server.tool(name="orders.look_up")
def look_up(order_id: str) -> dict:
    """The status and total of an order."""
    return ORDERS[order_id]


@server.tool()
def refund(order_id: str) -> str:
    """Give the customer their money back."""
    ORDERS[order_id]["status"] = "refunded"
    return f"Refunded {ORDERS[order_id]['total']:.2f}."


if __name__ == "__main__":
    server.run()

from anthropic import Anthropic, beta_tool


@beta_tool
def get_weather(city: str) -> str:
    """The weather in a city."""
    return f"Sunny in {city}, 21 degrees"


reply = (
    Anthropic()
    .beta.messages.tool_runner(
        model="claude-sonnet-5-6",
        max_tokens=1024,
        tools=[get_weather],
        messages=[{"role": "user", "content": "What is the weather in Oslo?"}],
    )
    .until_done()
)
print(reply.stop_reason, *(block.text for block in reply.content if block.type == "text"))

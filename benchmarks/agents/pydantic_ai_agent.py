from pydantic_ai import Agent


def get_weather(city: str) -> str:
    """The weather in a city."""
    return f"Sunny in {city}, 21 degrees"


agent = Agent("anthropic:claude-sonnet-5-6", tools=[get_weather])
print(agent.run_sync("What is the weather in Oslo?").output)

from langchain.agents import create_agent


def get_weather(city: str) -> str:
    """The weather in a city."""
    return f"Sunny in {city}, 21 degrees"


agent = create_agent("anthropic:claude-sonnet-5-6", tools=[get_weather])
reply = agent.invoke({"messages": ["What is the weather in Oslo?"]})["messages"][-1]
print(reply.response_metadata.get("stop_reason"), reply.text)

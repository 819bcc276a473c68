from smolagents import OpenAIModel, ToolCallingAgent, tool


@tool
def get_weather(city: str) -> str:
    """The weather in a city.

    Args:
        city: Its name.
    """
    return f"Sunny in {city}, 21 degrees"


agent = ToolCallingAgent(tools=[get_weather], model=OpenAIModel("gpt-5.5"))
print(agent.run("What is the weather in Oslo?"))

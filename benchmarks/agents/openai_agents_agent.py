from agents import Agent, Runner, function_tool


@function_tool
def get_weather(city: str) -> str:
    """The weather in a city."""
    return f"Sunny in {city}, 21 degrees"


agent = Agent(name="Weather", tools=[get_weather])
print(Runner.run_sync(agent, "What is the weather in Oslo?").final_output)

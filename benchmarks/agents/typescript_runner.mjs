import Anthropic from "@anthropic-ai/sdk";
import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import { z } from "zod";

const getWeather = betaZodTool({
  name: "get_weather",
  description: "The weather in a city.",
  inputSchema: z.object({ city: z.string() }),
  run: ({ city }) => `Sunny in ${city}, 21 degrees`,
});

const reply = await new Anthropic().beta.messages.toolRunner({
  model: "claude-sonnet-5-6",
  max_tokens: 1024,
  tools: [getWeather],
  messages: [{ role: "user", content: "What is the weather in Oslo?" }],
});
console.log(reply.stop_reason, ...reply.content.filter((b) => b.type === "text").map((b) => b.text));

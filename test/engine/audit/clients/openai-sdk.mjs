import OpenAI from "openai";

const client = new OpenAI({ apiKey: "test" });
await client.chat.completions.create({ model: "gpt-4o", messages: [{ role: "user", content: "Hello" }] });

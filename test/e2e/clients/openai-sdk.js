import OpenAI from "openai";

const client = new OpenAI({ apiKey: "sk-test" });
const { choices } = await client.chat.completions.create({
  model: "gpt-4o",
  messages: [{ role: "user", content: "Hello" }],
});
console.log(choices[0].message.content);

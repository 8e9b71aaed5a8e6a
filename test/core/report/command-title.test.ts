import { expect, test } from "vitest";
import { commandTitle } from "../../../electron/core/report/command-title";

test.for([
  [["curl", "-H", "Authorization: Bearer hunter2", "https://a.test"]],
  [["curl", "-H", "x-api-key:hunter2"]],
  [["curl", "-u", "me:hunter2"]],
  [["curl", "--oauth2-bearer", "hunter2"]],
  [["curl", "-b", "id=1; session=hunter2"]],
  [["curl", "https://me:hunter2@a.test/"]],
  [["curl", "https://a.test/?page=1&access_token=hunter2"]],
  [["curl", "https://hooks.a.test/T01/B02/xQ7LmZpR4sVwK9hunter2YtN"]],
  [["app", "--api-key", "hunter2"]],
  [["app", "--password", "my hunter2"]],
  [["env", "OPENAI_API_KEY=hunter2", "app"]],
  [["node", "-e", 'new OpenAI({ apiKey: "hunter2" })']],
  [["node", "-e", "new OpenAI({ apiKey: 'hunter2' })"]],
  [["python3", "-c", "get(url, headers={'Authorization': 'token hunter2'})"]],
  [["app", "ghp_0123456789abcdefghijhunter2"]],
  ['GITHUB_TOKEN="hunter2" npm test'],
  ["curl -H 'Authorization: Basic hunter2' -u 'me:hunter2' https://a.test"],
  ['app --password "my hunter2"'],
])("masks the secret in %j", ([command]) => {
  expect(commandTitle(command)).not.toContain("hunter2");
  expect(commandTitle(command)).toContain("***");
});

test("keeps the rest of a command, quoted for a shell", () => {
  expect(commandTitle(["python3", "-u", "token_count.py", "--max-tokens", "64", "it's here"])).toBe(
    "python3 -u token_count.py --max-tokens 64 'it'\\''s here'",
  );
  const readable =
    "curl https://a.test/repos/Octo-Org/a-Long-And-Readable-repository-name /tmp/AbCdEfGhIjKlMnOpQrStUvWxYz";
  expect(commandTitle(readable)).toBe(readable);
  expect(commandTitle(["curl", "-H", "Authorization: Bearer x", "https://a.test/"])).toBe(
    "curl -H 'Authorization: ***' https://a.test/",
  );
});

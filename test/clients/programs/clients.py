"""Usage: python3 clients.py CLIENT [no-retries]. Makes one call, and prints how it ended."""

import json
import sys


def call_openai():
    from openai import OpenAI

    client = OpenAI(api_key="not-a-real-key", max_retries=0 if "no-retries" in sys.argv else 2)
    messages = [{"role": "user", "content": "Hello"}]
    return client.chat.completions.create(model="gpt-4o", messages=messages).choices[0].message.content


def call_urllib3():
    import requests
    from urllib3 import Retry

    session = requests.Session()
    session.mount("https://", requests.adapters.HTTPAdapter(max_retries=Retry(total=3)))
    return session.get("https://api.example.test/items").json()


try:
    print(json.dumps({"result": {"openai": call_openai, "urllib3": call_urllib3}[sys.argv[1]]()}))
except Exception as error:
    print(json.dumps({"error": type(error).__name__, "status": getattr(error, "status_code", None)}))

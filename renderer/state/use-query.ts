import { useEffect, useEffectEvent, useState } from "react";
import { messageOf } from "../../electron/core/user-error";

interface Answer<Value> {
  value?: Value;
  error?: string;
}

/** Asks the engine, and again whenever `key` changes. The last answer stays until the next one comes. */
export function useQuery<Value>(ask: () => Promise<Value>, key: string): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({});
  const askNow = useEffectEvent(ask);
  useEffect(() => {
    let wanted = true;
    askNow().then(
      (value) => wanted && setAnswer({ value }),
      (error: unknown) => wanted && setAnswer({ error: messageOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [key]);
  return answer;
}

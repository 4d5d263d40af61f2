import { useRef, useState } from "preact/hooks";

/** A field's value, which is the user's own for as long as the change that they made is pending. */
export function usePending<T>(value: T, change: (to: T) => unknown): [T, (to: T) => void] {
  const [pending, setPending] = useState<{ to: T } | null>(null);
  const latest = useRef(pending);

  async function commit(to: T) {
    const own = { to };
    latest.current = own;
    setPending(own);
    await change(to);
    if (latest.current === own) setPending(null);
  }

  return [pending ? pending.to : value, commit];
}

import { useEffect } from "preact/hooks";
import { get } from "../api/client";
import { useLoaded } from "../ui/loaded";
import { Failure, Loading } from "../ui/states";

/** The server's picture. The last one stays until the next has come. */
export function Picture({ url, alt, note }: { url: string; alt: string; note?: string }) {
  const { value, error, isLoading } = useLoaded(
    async (signal) => URL.createObjectURL(await (await get(url, signal)).blob()),
    [url],
  );
  useEffect(() => () => URL.revokeObjectURL(value ?? ""), [value]);
  return (
    <div class="sheet picture" aria-busy={isLoading}>
      {value && <img src={value} alt={alt} />}
      {error && <Failure>{error}</Failure>}
      <div class="remarks">
        {isLoading && <Loading>Drawing…</Loading>}
        {note && <p>{note}</p>}
      </div>
    </div>
  );
}

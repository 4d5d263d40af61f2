import { Box } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { get } from "../api/client";
import { useLoaded } from "../ui/loaded";
import { Spinner } from "../ui/states";
import { Thumbnail } from "../ui/Thumbnail";

/** A preview reads remote data, and a browser has few connections, so two load at a time. */
const lanes: Promise<unknown>[] = [Promise.resolve(), Promise.resolve()];

function inTurn(url: string, signal: AbortSignal): Promise<string> {
  const load = async () => URL.createObjectURL(await (await get(url, signal)).blob());
  const loading = Promise.resolve(lanes.shift()).then(load);
  lanes.push(loading.catch(() => {}));
  return loading;
}

export function Preview({ url }: { url: string | null }) {
  const { value, isLoading } = useLoaded(async (signal) => url && inTurn(url, signal), [url]);
  useEffect(() => () => URL.revokeObjectURL(value ?? ""), [value]);
  return isLoading ? (
    <span class="thumbnail">
      <Spinner />
    </span>
  ) : (
    <Thumbnail src={value} icon={Box} />
  );
}

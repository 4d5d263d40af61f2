import { api, data } from "../api/client";
import type { Sample } from "../api/types";
import { inWords } from "../ui/format";
import { Await, useLoaded } from "../ui/loaded";
import { Thumbnail } from "../ui/Thumbnail";
import { open } from "./attempt";

const TITLES: Record<string, string> = { deseq2: "DESeq2", gwas: "GWAS" };

export function Samples() {
  const loaded = useLoaded((signal) => data(api.GET("/api/v1/samples", { signal })), []);
  return (
    <Await loaded={loaded} waiting="Listing the samples…">
      {({ samples }) => (
        <ul class="cards samples">
          {samples.map((sample) => (
            <Card key={sample.name} sample={sample} />
          ))}
        </ul>
      )}
    </Await>
  );
}

function Card({ sample }: { sample: Sample }) {
  const { name, source, summary, thumbnail, examples } = sample;
  const start = (request?: string) => open({ source }, `the ${name} sample`, request);
  return (
    <li class="card">
      <button type="button" onClick={() => start()}>
        <Thumbnail src={thumbnail} />
        <b>{TITLES[name] ?? inWords(name)}</b>
        <span class="muted">{summary}</span>
      </button>
      <ul class="examples" aria-label={`Requests to try on ${name}`}>
        {examples.map((request) => (
          <li key={request}>
            <button type="button" onClick={() => start(request)}>
              “{request}”
            </button>
          </li>
        ))}
      </ul>
    </li>
  );
}

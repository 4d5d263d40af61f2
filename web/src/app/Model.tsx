import { Check, Cpu, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, data } from "../api/client";
import type { components } from "../api/schema";
import { Dialog } from "../ui/Dialog";
import { type Loaded, messageOf, useLoaded } from "../ui/loaded";
import { Failure, Loading } from "../ui/states";

type Schemas = components["schemas"];

export function ModelButton() {
  const [isOpen, setOpen] = useState(false);
  const { value: present } = useLoaded(
    (signal) => data(api.GET("/api/v1/model", { signal })),
    [isOpen],
  );
  return (
    <>
      <button
        type="button"
        class="button quiet model"
        title="Choose a language model"
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <Cpu />
        <span class="clipped">{present?.model ?? "No model"}</span>
      </button>
      {isOpen && present && <ModelDialog present={present} onClose={() => setOpen(false)} />}
    </>
  );
}

function ModelDialog({ present, onClose }: { present: Schemas["Model"]; onClose: () => void }) {
  const [given, setGiven] = useState({
    model: present.model ?? "",
    url: present.url ?? "",
    key: "",
  });
  const [trial, setTrial] = useState<Loaded<Schemas["Check"][]>>({ isLoading: false });
  const body = {
    model: given.model.trim() || null,
    url: given.url.trim() || null,
    key: given.key.trim() || null,
  };
  const fail = (error: unknown) => setTrial({ error: messageOf(error), isLoading: false });
  const choose = (body: Schemas["ModelChoice"]) =>
    api.PUT("/api/v1/model", { body }).then(onClose, fail);

  function tryIt() {
    setTrial({ isLoading: true });
    data(api.POST("/api/v1/model/trial", { body })).then(
      ({ checks }) => setTrial({ value: checks, isLoading: false }),
      fail,
    );
  }

  const field = (name: keyof typeof given, label: string, placeholder: string) => (
    <label class="field">
      <span>{label}</span>
      <input
        {...(name === "key" ? ({ type: "password" } as const) : ({ type: "text" } as const))}
        autocomplete="off"
        spellcheck={false}
        placeholder={placeholder}
        value={given[name]}
        onInput={(event) => setGiven({ ...given, [name]: event.currentTarget.value })}
      />
    </label>
  );

  return (
    <Dialog title="Language model" onClose={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          choose(body);
        }}
      >
        <p class="muted">
          Ocula works without one. A model takes the requests that the built-in interpreter cannot
          read. It is sent names, summaries, a few rows and pictures, never your whole data.
        </p>
        {field("model", "Model", "ollama:qwen3, anthropic:NAME, openai:NAME")}
        {field("url", "Server", "Optional: an OpenAI-compatible URL")}
        {field("key", "Key", present.has_key ? "Kept from before" : "Optional: that server's key")}
        {trial.isLoading && <Loading>Trying JSON output, tools and pictures…</Loading>}
        {trial.error && <Failure>{trial.error}</Failure>}
        <ul class="checks" aria-label="Trial" aria-live="polite">
          {trial.value?.map((check) => (
            <li key={check.name} class={check.ok ? "passed" : "missed"}>
              {check.ok ? <Check aria-label="Works" /> : <X aria-label="Fails" />}
              <p>
                <b>{check.name}</b> {check.detail}
                <span class="muted">{check.fix}</span>
              </p>
            </li>
          ))}
        </ul>
        <div class="row">
          {present.model && (
            <button type="button" class="link" onClick={() => choose({ model: null })}>
              Use no model
            </button>
          )}
          <span class="grow" />
          <button type="button" class="button" disabled={!body.model} onClick={tryIt}>
            Try it
          </button>
          <button type="submit" class="button primary" disabled={!body.model}>
            Use it
          </button>
        </div>
      </form>
    </Dialog>
  );
}

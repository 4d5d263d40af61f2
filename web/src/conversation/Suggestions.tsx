import { useBench } from "../study/bench";

export function Suggestions({ requests }: { requests: string[] }) {
  const { session } = useBench();

  function ask(request: string) {
    // The suggestions give way to the reply, so the keyboard needs somewhere to stay.
    document.getElementById("request")?.focus();
    session.ask(request);
  }

  return (
    <ul class="chips" aria-label="Suggestions">
      {requests.map((request) => (
        <li key={request}>
          <button type="button" class="chip" onClick={() => ask(request)}>
            {request}
          </button>
        </li>
      ))}
    </ul>
  );
}

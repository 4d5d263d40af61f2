import { signal } from "@preact/signals";
import type { TargetedMouseEvent } from "preact";

const inAddress = () => new URLSearchParams(location.search).get("study");
const addressOf = (study: string | null) =>
  study ? `./?study=${encodeURIComponent(study)}` : "./";

/** The study that is open; null on the start page. */
export const route = signal(inAddress());

// The token is in a cookie by now, and should not be copied along with the address.
history.replaceState(null, "", addressOf(route.value));
addEventListener("popstate", () => {
  route.value = inAddress();
});

export function go(study: string | null): void {
  history.pushState(null, "", addressOf(study));
  route.value = study;
}

/** The attributes of a link to a study, or to the start page. */
export function linkTo(study: string | null) {
  return {
    href: addressOf(study),
    onClick(event: TargetedMouseEvent<HTMLAnchorElement>) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(study);
    },
  };
}

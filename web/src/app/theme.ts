import { computed, effect, signal } from "@preact/signals";

const KEY = "ocula.theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const isSystemDark = signal(system.matches);
const chosen = signal(localStorage.getItem(KEY));

export const theme = computed(() => chosen.value ?? (isSystemDark.value ? "dark" : "light"));

system.addEventListener("change", () => {
  isSystemDark.value = system.matches;
});
effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

/** Switching to what the system has follows the system again. */
export function switchTheme(): void {
  const toDark = theme.value === "light";
  chosen.value = toDark === isSystemDark.value ? null : toDark ? "dark" : "light";
  if (chosen.value) localStorage.setItem(KEY, chosen.value);
  else localStorage.removeItem(KEY);
}

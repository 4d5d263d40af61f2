import { uploadReference } from "../api/upload";
import type { Bench } from "../study/bench";

export const REFERENCE_TYPES = ["image/png", "image/jpeg", "image/webp", "image/gif"];

export async function attach(bench: Bench, file: File): Promise<void> {
  try {
    bench.reference.value = { file, id: await uploadReference(file) };
    bench.session.refusal.value = null;
    bench.talkTab.value = "conversation";
    document.getElementById("request")?.focus();
  } catch (error) {
    bench.session.refuse(error);
  }
}

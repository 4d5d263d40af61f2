import { signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { About, Study } from "../api/types";
import { Display } from "../stage/display";
import { Session } from "./session";

/** A picture to imitate, which goes with the next request. */
export interface Reference {
  file: File;
  id: string;
}

/** What the panels of one open study share. */
export class Bench {
  readonly session: Session;
  readonly display: Display;
  readonly about = signal<About | null>(null);
  readonly reference = signal<Reference | null>(null);
  readonly stageTab = signal("view");
  readonly talkTab = signal("conversation");
  /** The turn whose results the stage shows; null is the latest that has any. */
  readonly resultsOf = signal<number | null>(null);

  constructor(id: string) {
    this.session = new Session(id);
    this.display = new Display(this.session);
  }

  /** The panels are made only once it has arrived. */
  get study(): Study {
    return this.session.study.value as Study;
  }

  showResults(turn: number): void {
    this.resultsOf.value = turn;
    this.stageTab.value = "results";
  }
}

export const BenchContext = createContext<Bench | null>(null);

export function useBench(): Bench {
  return useContext(BenchContext) as Bench;
}

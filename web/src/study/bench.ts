import { signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type About, command, type Study } from "../api/types";
import { Display } from "../stage/display";
import { Session } from "./session";
import { type Found, nearest } from "./work";

/** A picture to imitate, which goes with the next request. */
interface Reference {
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
  /** Whether what is typed is an objective for the explorer, and not an ordinary request. */
  readonly wantsObjective = signal(false);
  /** The finding that was last chosen. */
  readonly finding = signal<Found | null>(null);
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

  /** One that is chosen during the exploration is gone to when that ends. */
  async goTo(finding: Found): Promise<void> {
    const live = this.session.exploring.value;
    this.finding.value = finding;
    this.stageTab.value = live ? "exploring" : "view";
    if (live) await this.session.endOf(live.job);
    if (this.finding.value !== finding) return;
    const findings = this.study.scene?.findings ?? [];
    const kept = nearest(findings, finding);
    if (kept) this.session.apply([command("show_finding", { number: findings.indexOf(kept) + 1 })]);
    else this.session.refuse("That finding did not stand up to a closer look.");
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

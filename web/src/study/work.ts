import type { ActionResult, Job, Reasoning, Step, StudyEvent } from "../api/types";

type Event<Type> = Extract<StudyEvent, { type: Type }>;
export type Found = Pick<Event<"finding">, "text" | "position">;

/** A job, with all that it has told so far. */
export interface Work {
  job: Job;
  progress?: Event<"progress">;
  actions: ActionResult[];
  reasoning: Reasoning[];
  steps: Step[];
  findings: (Event<"finding"> & { step: number })[];
}

export function begun(job: Job): Work {
  return { job, actions: [], reasoning: [], steps: [], findings: [] };
}

export function hasEnded(job: Job): boolean {
  return job.status !== "queued" && job.status !== "running";
}

/** A finer look rewords a finding and the end ranks them afresh, so one is known by its place. */
export function nearest<One extends Found>(findings: One[], found: Found | null): One | undefined {
  const distance = ({ text, position }: Found) => {
    if (!position || !found?.position) return text === found?.text ? 0 : Infinity;
    const apart = Math.hypot(...position.map((own, axis) => own - (found.position?.[axis] ?? 0)));
    return text === found.text ? -1 : apart;
  };
  return findings
    .filter((one) => distance(one) < Infinity)
    .sort((one, other) => distance(one) - distance(other))[0];
}

export function told(work: Work, event: StudyEvent): Work {
  switch (event.type) {
    case "progress":
      return { ...work, progress: event };
    case "action":
      return { ...work, actions: [...work.actions, event.action] };
    case "reasoning":
      return { ...work, reasoning: [...work.reasoning, event.entry] };
    case "step":
      return { ...work, steps: [...work.steps, event] };
    case "finding": {
      const others = work.findings.filter((one) => one.number !== event.number);
      return { ...work, findings: [...others, { ...event, step: work.steps.length }] };
    }
    default:
      return work;
  }
}

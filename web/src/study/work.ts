import type { ActionResult, Job, Reasoning, StudyEvent } from "../api/types";

type Event<Type> = Extract<StudyEvent, { type: Type }>;
export type Step = Event<"step">;

/** A job, with all that it has told so far. */
export interface Work {
  job: Job;
  progress?: Event<"progress">;
  actions: ActionResult[];
  reasoning: Reasoning[];
  steps: Step[];
  findings: Event<"finding">[];
}

export function begun(job: Job): Work {
  return { job, actions: [], reasoning: [], steps: [], findings: [] };
}

export function hasEnded(job: Job): boolean {
  return job.status !== "queued" && job.status !== "running";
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
    case "finding":
      return { ...work, findings: [...work.findings, event] };
    default:
      return work;
  }
}

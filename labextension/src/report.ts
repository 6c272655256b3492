/** The report's JSON, as far as the extension reads it. `tf_hybrid_nb/report.py` explains the fields. */

export const REPORT_TYPE = 'application/vnd.tf-hybrid-nb.report+json';

export const VERDICTS = ['ready', 'fixable', 'blocked', 'uncertain', 'no-tensors'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Lines and columns count from 1, in code points. */
export interface Place {
  cell: number | null;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  /** Among the code cells that were analysed. Absent in another module. */
  index?: number;
  path?: string;
  execution_count?: number;
}

/** Offsets count code points. */
export interface Edit {
  index: number;
  start: number;
  end: number;
  text: string;
}

export interface Repair {
  summary: string;
  edits: Edit[];
  safety: 'safe' | 'unsafe';
  changes: string[];
  notes: string[];
  /** Set where the repair adds to modules too. `edits` is then empty: only the command line applies it. */
  across_files?: { additions: { path: string; line: number; text: string }[] };
}

export interface Finding extends Place {
  rule: string;
  message: string;
  via: string[];
  related: (Place & { message: string })[];
  effect: 'raises' | 'differs' | 'retraces' | 'unknown' | 'slow';
  excerpt: string;
  repair: Repair | null;
  /** False where nobody need act on it. */
  shown?: boolean;
}

/** In seconds. */
export interface Timing {
  mode: string;
  median: number | null;
  noise: boolean;
}

export interface Trial {
  outcome: 'agrees' | 'differs' | 'raises' | 'retraces' | 'fails-eagerly' | 'not-run';
  message: string;
  speedup: number | null;
  values_compared?: boolean;
  notes?: string[];
  excerpt?: string;
  timings?: Timing[];
}

export interface FunctionReport extends Place {
  name: string;
  decorated: boolean;
  verdict: Verdict;
  suggested: boolean;
  findings: Finding[];
  notes: string[];
  conversion: Repair | null;
  example_call: string | null;
  silenced: boolean;
  work?: number;
  /** From the server: a call with the real parameters, and whether it is a training step. */
  call_pattern: string;
  trains: boolean;
  trial: Trial | null;
}

export interface Restructuring extends Place {
  kind: 'extract' | 'split' | 'fuse';
  name: string;
  message: string;
  repair: Repair;
  /** From the server: the function in which the code stands. */
  host: string | null;
  work?: number;
  trial: Trial | null;
}

/** Shares are of the whole run, from 0 to 1, and times are in seconds. */
export interface Profile {
  seconds: number;
  activities: Record<string, number>;
  lines: { name: string; place: Place; share: number; activities: Record<string, number> }[];
  prospects: { summary: string; share: number; at_most: number }[];
  remarks: { kind: string; message: string }[];
}

export interface Optimization {
  before: number;
  after: number;
  speedup: number;
  attempts: { summary: string; fate: string; before: number; after: number | null }[];
  repair: Repair;
  remaining: Profile | null;
}

export interface Report {
  error: string | null;
  note: string | null;
  functions: FunctionReport[];
  restructurings: Restructuring[];
  skipped: Skipped[];
  unfused?: Skipped[];
  left_eager?: Skipped[];
  slow_paths?: Finding[];
  export?: ExportReport;
  profile?: Profile | null;
  optimization?: Optimization | null;
  /** From the server: the indexes of the cells that make weights, and of those that train. */
  builds?: number[];
  trains?: number[];
}

export type Skipped = Place & { reason: string };

export interface ExportReport {
  path: string;
  written: boolean;
  values_compared?: boolean;
  problems: { kind: string; message: string }[];
  files: { variant: string; outputs: OutputCheck[] }[];
  notes: string[];
}

interface OutputCheck {
  name: string;
  max_error: number | null;
  rms_error: number | null;
  agreement: number | null;
}

/** What the user should look at first: a step worth converting, or a graph that is already wrong. */
export function needsAttention(func: FunctionReport): boolean {
  return func.suggested || isFaultyGraph(func);
}

/** It is decorated, or Keras or `tf.data` traces it. A doubt is no fault. */
export function isFaultyGraph(func: FunctionReport): boolean {
  return !func.suggested && func.findings.some(finding => finding.shown !== false && finding.effect !== 'unknown');
}

/** Faulty graphs, and then whatever runs the most operations. */
export function bestFirst<T extends FunctionReport | Restructuring>(items: T[]): T[] {
  const isFault = (item: FunctionReport | Restructuring) => Number('verdict' in item && isFaultyGraph(item));
  return [...items].sort((a, b) => isFault(b) - isFault(a) || (b.work ?? 0) - (a.work ?? 0));
}

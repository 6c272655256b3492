/** What a trial or an export came to, in words. */

import { ExportReport, FunctionReport, Report, Restructuring, Trial } from './report';
import { duration } from './text';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';
export type Subject = FunctionReport | Restructuring;

export interface Outcome {
  headline: string;
  tone: Tone;
  details: string[];
}

/** What the kernel has answered for one row. */
export interface Answer {
  trial?: Trial;
  /** The restructuring that was tried in the place of the row's function. */
  standIn?: string;
  exported?: ExportReport;
  error?: string;
}

const OUTCOMES: Record<Trial['outcome'], Omit<Outcome, 'details'>> = {
  agrees: { headline: 'The graph agrees', tone: 'good' },
  differs: { headline: 'The graph differs', tone: 'bad' },
  raises: { headline: 'The graph raises', tone: 'bad' },
  retraces: { headline: 'The graph keeps retracing', tone: 'warn' },
  'fails-eagerly': { headline: 'The call fails eagerly too', tone: 'warn' },
  'not-run': { headline: 'Not run', tone: 'warn' },
};

/** With a call, the magic tries the restructurings inside its function, and no others. */
export function answerFor(subject: Subject, report: Report | undefined, hasCall: boolean): Answer {
  const tried = report?.restructurings.filter(each => each.trial) ?? [];
  const hosted = hasCall ? tried : [];
  const own = ('kind' in subject ? tried : (report?.functions ?? [])).findLast(
    ({ name, trial }: Subject) => name === subject.name && trial,
  );
  const other = hosted.find(({ kind }) => !('kind' in subject) || kind === subject.kind);
  // That a blocked function fails as a graph is known. What the user can apply is its restructuring.
  const isStandIn = 'verdict' in subject && (!own || (subject.verdict === 'blocked' && !subject.decorated));
  const standIn = isStandIn ? other : undefined;
  return {
    trial: (standIn ?? own ?? other)?.trial ?? undefined,
    standIn: standIn?.name,
    exported: report?.export,
  };
}

export function describe({ trial, standIn, exported, error }: Answer): Outcome {
  if (exported) {
    return describeExport(exported);
  }
  if (!trial) {
    return { ...OUTCOMES['not-run'], details: [error ?? ''] };
  }
  const { headline, tone } = OUTCOMES[trial.outcome] ?? { headline: trial.outcome, tone: 'plain' }; // a newer kernel
  const { speedup, timings = [] } = trial;
  const graph = timings.find(timing => timing.mode === 'graph');
  const details = [
    standIn ? `It was tried with its tensor work in \`${standIn}\`, as suggested.` : '',
    trial.message,
    trial.excerpt ? `At \`${trial.excerpt.trim()}\`` : '',
    timings.flatMap(({ mode, median }) => (median ? `${mode} ${duration(median)}` : [])).join(' · '),
    ...(trial.notes ?? []),
  ].filter(Boolean);
  if (trial.outcome !== 'agrees' || !speedup) {
    return { headline, tone, details };
  }
  if (graph?.noise) {
    return { headline: `${headline}, at about the same speed`, tone: 'plain', details };
  }
  return speedup >= 1
    ? { headline: `${headline} and is ${speedup.toFixed(speedup < 10 ? 1 : 0)}× as fast`, tone, details }
    : { headline: `${headline} but is slower, at ${speedup.toFixed(2)}×`, tone: 'warn', details };
}

/** A result that is not about the code in the editor says that first, and is never green. */
export function doubted(outcome: Outcome, doubt: string | undefined): Outcome {
  const details = [`For what ran: ${outcome.headline}.`, ...outcome.details];
  return doubt ? { headline: doubt, tone: 'warn', details } : outcome;
}

function describeExport({ path, written, values_compared, problems, files, notes }: ExportReport): Outcome {
  if (!written) {
    const reasons = problems.map(({ kind, message }) =>
      kind === 'exists' ? `\`${path}\` exists, and was kept.` : message,
    );
    return { headline: 'Not exported', tone: problems[0]?.kind === 'exists' ? 'plain' : 'bad', details: reasons };
  }
  const details = [...files.flatMap(figures), ...notes];
  return values_compared === false
    ? { headline: `Exported, but its values were not compared: ${path}`, tone: 'warn', details }
    : { headline: `Exported: ${path}`, tone: 'good', details };
}

function figures({ variant, outputs }: ExportReport['files'][number]): string[] {
  const error = (value: number) => (value ? value.toExponential(1) : '0');
  return outputs.flatMap(({ name, max_error, rms_error, agreement }) => {
    const parts = [
      max_error === null ? '' : `largest error ${error(max_error)}`,
      rms_error === null ? '' : `RMS error ${error(rms_error)}`,
      // Anything short of all is never rounded up to 100%.
      agreement === null
        ? ''
        : `${Math.floor(agreement * 1e4) / 100}% ${max_error === null ? 'equal' : 'same top class'}`,
    ].filter(Boolean);
    return parts.length ? `\`${name}\`, ${variant} against eager: ${parts.join(', ')}.` : [];
  });
}

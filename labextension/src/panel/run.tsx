import * as React from 'react';

import { showUntrusted } from '../dialogs';
import { Prose } from '../prose';
import { Trial } from '../report';
import { Run, SIDE_EFFECTS_OPTION, Subject } from '../runs';
import { Context, Link, Tone } from './parts';

const OUTCOMES: Record<Trial['outcome'], { headline: string; tone: Tone }> = {
  agrees: { headline: 'The graph agrees', tone: 'good' },
  differs: { headline: 'The graph differs', tone: 'bad' },
  raises: { headline: 'The graph raises', tone: 'bad' },
  retraces: { headline: 'The graph keeps retracing', tone: 'warn' },
  'fails-eagerly': { headline: 'The call fails eagerly too', tone: 'warn' },
  'not-run': { headline: 'Not run', tone: 'warn' },
};
const ACTIVITIES = { verify: 'Verifying…', benchmark: 'Benchmarking…', export: 'Exporting and validating…' };

/** The progress or result of a row's trial or export. */
export function RunStatus({ context, subject, run }: { context: Context; subject: Subject; run: Run }) {
  const { workspace, session, result } = context;
  if (run.phase !== 'done') {
    const activity = { waiting: 'Waiting for the kernel…', running: ACTIVITIES[run.kind], stopping: 'Stopping…' };
    return (
      <div className="tfh-callout tfh-run" data-tone="plain" data-phase={run.phase}>
        {activity[run.phase]} <Link onClick={() => session.runs.stop(result.keyOf(subject))}>Cancel</Link>
      </div>
    );
  }
  const { kind } = run;
  const { headline, tone, details } = describe(run);
  const html = run.bundle?.['text/html'];
  const outdated = (run.trial || run.exported) && session.runs.isOutdated(run);
  const doubt = run.caveat ?? (outdated ? 'The notebook has changed since.' : '');
  return (
    <div className="tfh-callout tfh-run" data-tone={doubt && tone === 'good' ? 'plain' : tone} data-phase="done">
      <strong>{headline}</strong>
      {[...details, doubt].filter(Boolean).map((detail, i) => (
        <p key={i}>
          <Prose text={detail} />
        </p>
      ))}
      {run.call && (
        <p className="tfh-muted">
          <code>{run.call}</code>
        </p>
      )}
      <div className="tfh-links">
        {typeof html === 'string' && (
          <Link onClick={() => void showUntrusted(subject.name, { 'text/html': html }, workspace.rendermime)}>
            Details…
          </Link>
        )}
        {run.call && kind !== 'export' && (
          <Link onClick={() => void session.runs.trial(result, subject, kind, { ask: true })}>Another call…</Link>
        )}
        {kind !== 'export' && run.trial?.message.includes(SIDE_EFFECTS_OPTION) && (
          <Link onClick={() => void session.runs.trial(result, subject, kind, { sideEffects: true })}>
            Allow side effects…
          </Link>
        )}
      </div>
    </div>
  );
}

function describe({ trial, exported, error }: Run): { headline: string; tone: Tone; details: string[] } {
  if (exported) {
    const details = exported.problems.map(problem => problem.message);
    if (exported.written && exported.values_compared === false) {
      return { headline: `Exported, but its values were not compared: ${exported.path}`, tone: 'warn', details };
    }
    return exported.written
      ? { headline: `Exported and validated: ${exported.path}`, tone: 'good', details }
      : { headline: 'Not exported', tone: 'bad', details };
  }
  if (!trial) {
    return { ...OUTCOMES['not-run'], details: [error ?? ''] };
  }
  const { headline, tone } = OUTCOMES[trial.outcome] ?? { headline: trial.outcome, tone: 'plain' }; // a newer kernel
  const { speedup, timings = [] } = trial;
  const graph = timings.find(timing => timing.mode === 'graph');
  const details = [
    trial.message,
    trial.excerpt ? `At \`${trial.excerpt.trim()}\`` : '',
    timings.flatMap(({ mode, median }) => (median ? `${mode} ${duration(median)}` : [])).join(' · '),
    ...(trial.notes ?? []),
  ];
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

function duration(seconds: number): string {
  const [scale, unit] = seconds >= 1 ? [1, 's'] : seconds >= 1e-3 ? [1e3, 'ms'] : [1e6, 'µs'];
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}

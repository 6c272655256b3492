import * as React from 'react';

import { showUntrusted } from '../dialogs';
import { Subject, describe, doubted } from '../outcomes';
import { Prose } from '../prose';
import { Run, SIDE_EFFECTS_OPTION } from '../runs';
import { numbersOf } from '../snapshot';
import { cellList } from '../text';
import { Context, Link } from './parts';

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
  const { kind, older } = run;
  const { headline, tone, details } = doubted(describe(run), session.runs.doubt(run));
  const html = run.bundle?.['text/html'];
  const toRun = run.overtaken ? [] : numbersOf(session.analysis.cells, older ?? []);
  return (
    <div className="tfh-callout tfh-run" data-tone={tone} data-phase="done">
      <strong>{headline}</strong>
      {details.map((detail, i) => (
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
        {older && toRun.length > 0 && (
          <Link onClick={() => void session.fixes.rerun(older)}>Run {cellList(toRun)}</Link>
        )}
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

import * as React from 'react';

import { showUntrusted } from '../dialogs';
import { Prose } from '../prose';
import { Optimization, Profile } from '../report';
import { Result } from '../result';
import { sameSnapshot, takeSnapshot } from '../snapshot';
import { Measurement } from '../speed';
import { duration } from '../text';
import { Action, Context, Link, PlaceLink } from './parts';

const ACTIVITIES: Record<string, string> = {
  eager: 'eager operations',
  keras: "Keras's set-up",
  tracing: 'tracing',
  graph: 'graph calls',
  input: 'waiting for input',
  device: 'waiting for the device',
  python: 'other Python',
};
const MOST_LINES = 5;

/** The buttons that measure the whole notebook, and the latest result. */
export function SpeedSection({ context }: { context: Context }) {
  const { speed } = context.session;
  return (
    <div className="tfh-speed">
      <div className="tfh-controls">
        <Action
          disabled={speed.isBusy}
          title="Run the notebook briefly, and show where its time goes"
          onClick={() => void speed.start('profile')}
        >
          Profile…
        </Action>
        <Action
          disabled={speed.isBusy}
          title="Run the notebook briefly, race its rewrites, and apply the fastest that agrees"
          onClick={() => void speed.start('optimize')}
        >
          Speed up…
        </Action>
      </div>
      {speed.latest && <Status context={context} run={speed.latest} />}
    </div>
  );
}

function Status({ context, run }: { context: Context; run: Measurement }) {
  const { workspace, session } = context;
  if (run.phase !== 'done') {
    const activity = { waiting: 'Waiting for the kernel', running: run.progress || 'Starting', stopping: 'Stopping' };
    return (
      <div className="tfh-callout" data-tone="plain" data-phase={run.phase} role="status">
        <Prose text={`${activity[run.phase]}…`} /> <Link onClick={() => session.speed.stop()}>Cancel</Link>
      </div>
    );
  }
  const { report } = run;
  if (!report?.profile) {
    return (
      <div className="tfh-callout" data-tone="warn" data-phase="done" role="alert">
        <Prose text={run.error ?? 'The kernel gave no result.'} />
      </div>
    );
  }
  const { profile, optimization } = report;
  const html = run.bundle?.['text/html'];
  const gains = !!optimization?.repair.edits.length;
  const isCurrent = sameSnapshot(run.cells, takeSnapshot(session.notebook.context.model));
  const measured = { ...context, result: new Result(report, run.cells) };
  return (
    <div className="tfh-callout" data-tone={gains ? 'good' : 'plain'} data-phase="done">
      <strong>
        {optimization ? headline(optimization) : `The whole run takes about ${duration(profile.seconds)}`}
      </strong>
      <Bar activities={profile.activities} />
      {gains && optimization.remaining && (
        <Bar activities={optimization.remaining.activities} length={1 / optimization.speedup} />
      )}
      <Legend profiles={[profile, ...(gains && optimization.remaining ? [optimization.remaining] : [])]} />
      {optimization ? <Kept optimization={optimization} /> : <HotLines context={measured} profile={profile} />}
      {profile.remarks
        .filter(({ kind }) => kind === 'stopped' || (!gains && kind !== 'cut'))
        .map(({ message }, i) => (
          <p key={i}>
            <Prose text={message} />
          </p>
        ))}
      {!isCurrent && !gains && <p className="tfh-muted">The notebook has changed since.</p>}
      <div className="tfh-links">
        {typeof html === 'string' && (
          <Link onClick={() => void showUntrusted('The whole run', { 'text/html': html }, workspace.rendermime)}>
            Details…
          </Link>
        )}
        {gains && isCurrent && <Link onClick={() => void session.speed.apply()}>Apply</Link>}
      </div>
    </div>
  );
}

function headline({ before, after, speedup, repair }: Optimization): string {
  return repair.edits.length
    ? `${speedup.toFixed(speedup < 10 ? 1 : 0)}× as fast: ${duration(before)} → ${duration(after)}`
    : 'No rewrite both agrees and gains';
}

function Bar({ activities, length = 1 }: { activities: Record<string, number>; length?: number }) {
  return (
    <div className="tfh-bar" style={{ width: percent(Math.min(length, 1)) }} aria-hidden>
      {Object.entries(activities).map(([activity, share]) => (
        <span key={activity} data-activity={activity} style={{ width: percent(share) }} />
      ))}
    </div>
  );
}

/** With the shares, where there is one bar. */
function Legend({ profiles }: { profiles: Profile[] }) {
  const shares = profiles.flatMap(({ activities }) => Object.entries(activities)).filter(([, share]) => share >= 0.02);
  return (
    <ul className="tfh-legend">
      {[...new Map(shares.sort((a, b) => b[1] - a[1]))].map(([activity, share]) => (
        <li key={activity}>
          <span data-activity={activity} /> {profiles.length === 1 && percent(share)} {ACTIVITIES[activity] ?? activity}
        </li>
      ))}
    </ul>
  );
}

function HotLines({ context, profile }: { context: Context; profile: Profile }) {
  const hottest = [...profile.lines].sort((a, b) => b.share - a.share).slice(0, MOST_LINES);
  return (
    <>
      {hottest.map(({ name, place, share, activities }, i) => (
        <div key={i} className="tfh-heat">
          <b>{percent(share)}</b>
          <PlaceLink context={context} place={{ ...place, index: place.index ?? undefined }} label={name.trim()} />
          <Bar activities={activities} />
        </div>
      ))}
      {profile.prospects.map(({ summary, share, at_most }, i) => (
        <p key={i}>
          <Prose text={`${summary}: covers ${percent(share)}, so at most ${at_most.toFixed(at_most < 10 ? 1 : 0)}×.`} />
        </p>
      ))}
    </>
  );
}

function Kept({ optimization }: { optimization: Optimization }) {
  return (
    <>
      {optimization.attempts
        .filter(({ fate }) => fate === 'kept')
        .map(({ summary, before, after }, i) => (
          <p key={i}>
            <Prose text={`${summary}: ${(before / (after ?? before)).toFixed(1)}×`} />
          </p>
        ))}
      {optimization.repair.changes.map(change => (
        <p key={change}>
          <strong>Unsafe:</strong> <Prose text={change} />
        </p>
      ))}
    </>
  );
}

function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

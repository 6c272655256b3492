import * as React from 'react';

import { Subject, Tone } from '../outcomes';
import { RepairPreview } from '../preview';
import { Prose } from '../prose';
import { Finding, FunctionReport, Restructuring, Verdict, needsAttention } from '../report';
import { repairOf } from '../result';
import { utf16Length } from '../text';
import { Action, ApplyButton, Badge, Caret, Context, Link, PlaceLink } from './parts';
import { RunStatus } from './run';

export const VERDICT_LOOKS: Record<Verdict, { label: string; tone: Tone; meaning: string }> = {
  ready: { label: 'ready', tone: 'good', meaning: 'As a graph it behaves the same.' },
  fixable: { label: 'fixable', tone: 'warn', meaning: 'Every blocker has a repair.' },
  blocked: { label: 'blocked', tone: 'bad', meaning: 'A blocker needs a person.' },
  uncertain: { label: 'uncertain', tone: 'info', meaning: 'It hands tensors to code out of sight. Verify decides.' },
  'no-tensors': { label: 'no tensors', tone: 'plain', meaning: 'It does no work on tensors.' },
};

export function FunctionRow({ context, func }: { context: Context; func: FunctionReport }) {
  const { label, tone, meaning } = VERDICT_LOOKS[func.verdict];
  const hasTensors = func.verdict !== 'no-tensors';
  const startsOpen = needsAttention(func) || (func.silenced && func.findings.length > 0);
  return (
    <Row context={context} subject={func} badge={<Badge tone={tone}>{label}</Badge>} startsOpen={startsOpen}>
      {func.findings.length > 0 ? (
        <ul className="tfh-findings">
          {func.findings.map(finding => (
            <FindingItem key={context.result.keyOf(finding)} context={context} finding={finding} />
          ))}
        </ul>
      ) : (
        !func.silenced && <p>{meaning}</p>
      )}
      {func.notes.map(note => (
        <p key={note} className="tfh-muted">
          <Prose text={note} />
        </p>
      ))}
      {func.conversion?.across_files?.additions.map(({ path, line, text }) => (
        <details key={`${path}:${line}`}>
          <summary>{`New in ${path}, after line ${line}`}</summary>
          <pre className="tfh-excerpt">{text}</pre>
        </details>
      ))}
      {hasTensors && <Controls context={context} subject={func} />}
    </Row>
  );
}

export function RestructuringRow({ context, item }: { context: Context; item: Restructuring }) {
  return (
    <Row context={context} subject={item} badge={<Badge tone="info">{item.kind}</Badge>} startsOpen>
      <p>
        <Prose text={item.message} />
      </p>
      <Controls context={context} subject={item} />
    </Row>
  );
}

type RowProps = React.PropsWithChildren<{
  context: Context;
  subject: Subject;
  badge: React.ReactNode;
  startsOpen: boolean;
}>;

function Row({ context, subject, badge, startsOpen, children }: RowProps) {
  const [toggled, setOpen] = React.useState<boolean>();
  const open = toggled ?? (startsOpen || !!context.session.runs.get(context.result.keyOf(subject)));
  const dot = Math.max(0, subject.name.lastIndexOf('.'));
  return (
    <li className="tfh-row" data-name={subject.name}>
      <div className="tfh-row-head">
        <button type="button" className="tfh-row-toggle" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Caret open={open} />
          <span className="tfh-name" title={subject.name}>
            <span className="tfh-owner">{subject.name.slice(0, dot)}</span>
            <span>{subject.name.slice(dot)}</span>
          </span>
          {badge}
        </button>
        <PlaceLink context={context} place={subject} label={`cell ${subject.cell}`} />
      </div>
      {open && (
        <div className="tfh-row-body" role="group" aria-label={subject.name}>
          {children}
        </div>
      )}
    </li>
  );
}

export function FindingItem({ context, finding }: { context: Context; finding: Finding }) {
  const { workspace, session, result } = context;
  const silence = () => void session.fixes.silence(result.keyOf(finding));
  return (
    <li className="tfh-finding">
      <Excerpt finding={finding} onClick={() => void workspace.jump(session, result, finding)} />
      <p>
        <Prose text={finding.message} />
      </p>
      {finding.via.length > 1 && (
        <p className="tfh-muted">
          Reached through <Prose text={finding.via.map(name => `\`${name}\``).join(' → ')} />
        </p>
      )}
      {finding.related.map((related, i) => (
        <p key={i} className="tfh-muted">
          <Prose text={related.message} /> <PlaceLink context={context} place={related} />
        </p>
      ))}
      <div className="tfh-finding-foot">
        <PlaceLink context={context} place={finding} />
        <Link title="Explain this rule" onClick={() => void workspace.explain(finding.rule)}>
          {finding.rule}
        </Link>
        <span className="tfh-finding-actions">
          {result.cellOf(finding) && (
            <Action title={`Add # hybridize: ignore[${finding.rule}] to its line`} onClick={silence}>
              Silence
            </Action>
          )}
          <ApplyButton context={context} item={finding} />
        </span>
      </div>
    </li>
  );
}

/** The finding's first line, with the offending part marked. The keyboard has the link below it. */
function Excerpt({ finding, onClick }: { finding: Finding; onClick: () => void }) {
  const line = finding.excerpt.split(/\r\n?|\n/)[0] ?? '';
  const from = utf16Length(line, finding.column - 1);
  const to = finding.end_line === finding.line ? utf16Length(line, finding.end_column - 1) : line.length;
  return line ? (
    <pre className="tfh-excerpt" title="Go to it" onClick={() => getSelection()?.isCollapsed && onClick()}>
      {line.slice(0, from).trimStart()}
      <mark>{line.slice(from, to)}</mark>
      {line.slice(to)}
    </pre>
  ) : null;
}

function Controls({ context, subject }: { context: Context; subject: Subject }) {
  const { session, result } = context;
  const [showsDiff, setShowsDiff] = React.useState('kind' in subject);
  const repair = repairOf(subject);
  const run = session.runs.get(result.keyOf(subject));
  const uncertain = 'verdict' in subject && subject.verdict === 'uncertain' && !subject.decorated;
  // `aria-disabled`, because a button that becomes `disabled` drops the keyboard's focus.
  const inKernel = (action: () => Promise<void>) => {
    const busy = !!run && run.phase !== 'done';
    return { 'aria-disabled': busy, onClick: () => void (busy || action()) };
  };
  return (
    <>
      <div className="tfh-controls">
        <ApplyButton context={context} item={subject} />
        {!repair && uncertain && run && session.runs.clears(run) && (
          <Action primary onClick={() => void session.fixes.convertVerified(subject.name)}>
            Convert…
          </Action>
        )}
        <Action
          title="Run it eagerly and as a graph in the kernel, and compare"
          {...inKernel(() => session.runs.trial(result, subject, 'verify'))}
        >
          Verify
        </Action>
        <Action title="Verify, and time both" {...inKernel(() => session.runs.trial(result, subject, 'benchmark'))}>
          Benchmark
        </Action>
        {'verdict' in subject && !subject.trains && (
          <Action title="Save as a SavedModel or TFLite file" {...inKernel(() => session.runs.export(result, subject))}>
            Export…
          </Action>
        )}
      </div>
      <div role="status">{run && <RunStatus context={context} subject={subject} run={run} />}</div>
      {repair && (
        <button type="button" className="tfh-fold" aria-expanded={showsDiff} onClick={() => setShowsDiff(!showsDiff)}>
          <Caret open={showsDiff} />
          Diff
        </button>
      )}
      {repair && showsDiff && <RepairPreview repair={repair} cells={result.cells} />}
    </>
  );
}

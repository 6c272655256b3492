import * as React from 'react';

import { Prose } from '../prose';
import { Report, VERDICTS, Verdict, bestFirst, isFaultyGraph, needsAttention } from '../report';
import { repairOf } from '../result';
import { plural } from '../text';
import { SpeedSection } from './measurement';
import { Action, Context, PlaceLink } from './parts';
import { FindingItem, FunctionRow, RestructuringRow, VERDICT_LOOKS } from './rows';

/** A notebook's report: the summary, then what is worth doing, then the rest. */
export function Overview({ context }: { context: Context }) {
  const { workspace, session, result } = context;
  const { functions, restructurings, skipped, note } = result.report;
  const { unfused = [], left_eager = [], slow_paths = [] } = result.report;
  const [chosen, setChosen] = React.useState<Verdict | null>(null);
  const count = (verdict: Verdict) => functions.filter(func => func.verdict === verdict).length;
  const filter = chosen && count(chosen) ? chosen : null;
  const shown = functions.filter(func => !filter || func.verdict === filter);
  const worthwhile = functions.filter(needsAttention);
  const hasSafeFix = [...worthwhile, ...restructurings, ...slow_paths].some(item => repairOf(item)?.safety === 'safe');
  const rows = (list: typeof functions) =>
    list.map(func => <FunctionRow key={result.keyOf(func)} context={context} func={func} />);
  const reasons = (list: typeof skipped) =>
    list.map((place, i) => (
      <li key={i} className="tfh-skipped">
        <PlaceLink context={context} place={place} /> <Prose text={place.reason} />
      </li>
    ));
  const rank = (verdict: Verdict) => VERDICTS.indexOf(verdict);
  const applyEverythingSafe = () => {
    workspace.bringForward(session);
    void session.fixes.applyEverythingSafe();
  };

  return (
    <>
      <div className="tfh-summary">
        <p className="tfh-headline" role="status">
          {headline(result.report)}
        </p>
        {note && (
          <p className="tfh-muted">
            <Prose text={note} />
          </p>
        )}
        {functions.length > 0 && (
          <div className="tfh-filters" role="group" aria-label="Filter by verdict">
            {VERDICTS.filter(count).map(verdict => (
              <button
                type="button"
                key={verdict}
                className="tfh-badge"
                data-tone={VERDICT_LOOKS[verdict].tone}
                title={`${VERDICT_LOOKS[verdict].meaning} Click to show ${filter === verdict ? 'all' : 'only these'}.`}
                aria-pressed={filter === verdict}
                onClick={() => setChosen(filter === verdict ? null : verdict)}
              >
                {count(verdict)} {VERDICT_LOOKS[verdict].label}
              </button>
            ))}
          </div>
        )}
        {hasSafeFix && (
          <Action primary title="Apply each suggestion whose fixes are all safe" onClick={applyEverythingSafe}>
            Apply everything safe
          </Action>
        )}
      </div>
      <SpeedSection context={context} />
      <Section title="Slow paths">
        {(filter ? [] : slow_paths).map(finding => (
          <FindingItem key={result.keyOf(finding)} context={context} finding={finding} />
        ))}
      </Section>
      <Section title="Suggested">{rows(bestFirst(shown.filter(needsAttention)))}</Section>
      <Section title="Restructurings">
        {(filter ? [] : bestFirst(restructurings)).map(item => (
          <RestructuringRow key={result.keyOf(item)} context={context} item={item} />
        ))}
      </Section>
      <Section title={worthwhile.length ? 'Other functions' : 'Functions'}>
        {rows(shown.filter(func => !needsAttention(func)).sort((a, b) => rank(a.verdict) - rank(b.verdict)))}
      </Section>
      <Section title="Stays eager">{reasons(left_eager)}</Section>
      <Section title="Not fused">{reasons(unfused)}</Section>
      <Section title="Not analysed">{reasons(skipped)}</Section>
    </>
  );
}

function headline({ functions, restructurings, slow_paths = [] }: Report): string {
  const attention = functions.filter(needsAttention);
  const faulty = attention.filter(isFaultyGraph).length;
  const counts = [
    [attention.length - faulty, 'function', 'worth converting'],
    [faulty, 'graph', 'with a fault'],
    [restructurings.length, 'restructuring', ''],
    [slow_paths.length, 'slow path', ''],
  ] as const;
  const parts = counts.filter(([n]) => n).map(([n, noun, rest]) => `${plural(n, noun)} ${rest}`.trim());
  return parts.join(', ') || 'Nothing to convert';
}

function Section({ title, children }: { title: string; children: React.ReactNode[] }) {
  return children.length ? (
    <section className="tfh-section">
      <h3>{title}</h3>
      <ul>{children}</ul>
    </section>
  ) : null;
}

import { structuredPatch } from 'diff';
import * as React from 'react';

import { CellChange, cellChanges } from '../edits';
import { Repair } from '../report';
import { Snapshot } from '../snapshot';
import { Prose } from './parts';

/** What a repair does: in words, what it does not keep, and cell by cell. */
export function RepairPreview({ repair, cells }: { repair: Repair; cells: Snapshot }) {
  const changes = React.useMemo(() => cellChanges(cells, repair), [cells, repair]);
  return (
    <div className="tfh-preview">
      <p>
        <Prose text={repair.summary} />
      </p>
      {repair.changes.length > 0 && (
        <div className="tfh-callout" data-tone="warn">
          <strong>Unsafe.</strong> This changes:
          <ul>
            {repair.changes.map(change => (
              <li key={change}>
                <Prose text={change} />
              </li>
            ))}
          </ul>
        </div>
      )}
      {changes.map(change => (
        <CellDiff key={change.cell.id} {...change} />
      ))}
      {repair.notes.map(note => (
        <p key={note} className="tfh-muted">
          <Prose text={note} />
        </p>
      ))}
    </div>
  );
}

function CellDiff({ cell, after }: CellChange) {
  const { hunks } = React.useMemo(
    () => structuredPatch('', '', `${cell.source}\n`, `${after}\n`, '', '', { context: 1 }),
    [cell.source, after],
  );
  return (
    <figure className="tfh-diff">
      <figcaption>cell {cell.number}</figcaption>
      <div className="tfh-diff-scroll" tabIndex={0} role="group" aria-label={`Changes to cell ${cell.number}`}>
        {hunks.map(hunk => (
          <pre key={hunk.oldStart}>
            {hunk.lines.map((line, i) => {
              const Line = line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span';
              return <Line key={i}>{line.trimEnd() || ' '}</Line>;
            })}
          </pre>
        ))}
      </div>
    </figure>
  );
}

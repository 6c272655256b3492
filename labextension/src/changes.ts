/** A repair as changes to the text of cells, and what has become of those. */

import { Edit, Finding, Repair } from './report';
import { CellText, Snapshot } from './snapshot';
import { positionAt, spliced } from './text';

export interface CellChange {
  cell: CellText;
  edits: Edit[];
  after: string;
}

export function cellChanges(cells: Snapshot, repair: Repair): CellChange[] {
  return cells.flatMap((cell, index) => {
    const edits = repair.edits.filter(edit => edit.index === index);
    return edits.length ? [{ cell, edits, after: spliced(cell.source, edits) }] : [];
  });
}

/** Whether the repair changes other lines than the finding's own. */
export function reachesBeyond(finding: Finding, repair: Repair, cells: Snapshot): boolean {
  return repair.edits.some(({ index, start, end }) => {
    const lineAt = (offset: number) => positionAt(cells[index]?.source ?? '', offset).line;
    return index !== finding.index || lineAt(start) < finding.line || lineAt(end) > finding.end_line;
  });
}

export type Standing = { state: 'applied' | 'restored' | 'edited'; cell: CellText } | { state: 'gone' };

/** A cell that was cut and pasted has a new id, and is known by its text. */
export function standing({ cell: { id, source }, after }: CellChange, now: Snapshot): Standing {
  const alike = now.filter(each => each.source === after);
  const cell = now.find(each => each.id === id) ?? (alike.length === 1 ? alike[0] : undefined);
  if (!cell) {
    return { state: 'gone' };
  }
  return { cell, state: cell.source === after ? 'applied' : cell.source === source ? 'restored' : 'edited' };
}

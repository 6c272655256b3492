/** Following code through the splits, merges and moves that give it another cell. */

import { CellText } from './snapshot';

type Cells = readonly Pick<CellText, 'id' | 'source'>[];

export interface Trail {
  id: string;
  /** The cell's text when it was last seen. */
  source: string;
  /** The lines that matter. Of a split cell, only the parts with one of them count, if there are such. */
  marks: string[];
}

/** The trail of what an edit has put into a cell. */
export function trailOf(id: string, before: string, after: string): Trail {
  const old = new Set(before.split('\n'));
  return { id, source: after, marks: after.split('\n').filter(line => line.trim() && !old.has(line)) };
}

/** The trails after one change to the notebook. One whose cell has gone is kept, since it may be pasted again. */
export function follow<T extends Trail>(trails: T[], before: Cells, after: Cells): T[] {
  const earlier = new Map(before.map(({ id, source }) => [id, source]));
  return trails.flatMap(trail => {
    const text = trail.source.trim();
    const own = after.find(({ id }) => id === trail.id);
    const isPart = ({ id, source }: Cells[number]) => !earlier.has(id) && source.trim() && text.includes(source.trim());
    const tookIt = ({ id, source }: Cells[number]) => source.includes(text) && !earlier.get(id)?.includes(text);
    const isIntact = !text || own?.source.includes(text);
    const heirs = after.filter(cell => cell === own || (!isIntact && (isPart(cell) || tookIt(cell))));
    const marked = heirs.filter(({ source }) => trail.marks.some(mark => source.includes(mark)));
    return heirs.length ? (marked.length ? marked : heirs).map(({ id, source }) => ({ ...trail, id, source })) : trail;
  });
}

import { CellChange, standing } from './changes';
import { CellText, Snapshot } from './snapshot';
import { cellList } from './text';

export interface AppliedFix {
  /** `isApplied` is the last that was certain: further typing leaves it as it is. */
  changes: (CellChange & { isApplied: boolean })[];
  /** Ids of the cells whose graphs keep their old trace of what the fix has changed. */
  stale: string[];
  hint?: string;
  needsRun: boolean;
}

export function inEffect(fix: AppliedFix): boolean {
  return fix.changes.some(change => change.isApplied);
}

/** The fixes of one notebook. Their state is read from the text, so Ctrl+Z and Redo in any view count too. */
export class FixHistory {
  private fixes: AppliedFix[] = [];

  get latest(): AppliedFix | undefined {
    return this.fixes.findLast(inEffect);
  }

  add(fix: AppliedFix): void {
    this.fixes = [...this.fixes.filter(inEffect), fix];
  }

  /** Catch up with the text. Returns the changes that were undone or redone since, by fix. */
  review(cells: Snapshot): { fix: AppliedFix; flipped: AppliedFix['changes'] }[] {
    return this.fixes.flatMap(fix => {
      const flipped = fix.changes.filter(
        change => standing(change, cells).state === (change.isApplied ? 'restored' : 'applied'),
      );
      flipped.forEach(change => (change.isApplied = !change.isApplied));
      return flipped.length ? [{ fix, flipped }] : [];
    });
  }

  /** The cells to restore, each with its old text. It throws unless all can be, so that no later work is lost. */
  undoing(cells: Snapshot): { cell: CellText; source: string }[] {
    const applied = this.latest?.changes.filter(change => change.isApplied) ?? [];
    const found = applied.map(change => ({ ...standing(change, cells), source: change.cell.source }));
    if (found.some(({ state }) => state === 'gone')) {
      throw new Error('Nothing was undone: a cell of the fix has been merged, split or deleted. Undo that first.');
    }
    const present = found.filter(each => each.state !== 'gone');
    const edited = present.filter(({ state }) => state === 'edited').map(({ cell }) => cell.number);
    if (edited.length) {
      throw new Error(`Nothing was undone: you have edited ${cellList(edited)} since the fix. Undo that first.`);
    }
    return present;
  }
}

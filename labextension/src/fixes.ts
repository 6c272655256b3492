import { NotebookPanel } from '@jupyterlab/notebook';
import { Signal } from '@lumino/signaling';

import { Analysis } from './analysis';
import { cellNumbers, reveal, runCells } from './cells';
import { confirmRepair } from './dialogs';
import { CellChange, applyChanges, cellChanges, revertChanges, stillChanged } from './edits';
import { Place, Repair } from './report';
import { Result, repairOf } from './result';
import { cellList, errorMessage } from './text';

/** What the last fix or undo did, or why it did nothing. */
export interface Notice {
  kind: 'applied' | 'undone' | 'refused';
  message: string;
  /** Ids of the cells whose definitions in the kernel are now out of date. */
  rerun: string[];
  hint?: string;
}

interface AppliedFix {
  changes: CellChange[];
  rerun: string[];
}

/** Applies and undoes one notebook's fixes. */
export class Fixes {
  readonly changed = new Signal<this, void>(this);
  notice: Notice | null = null;

  private busy = false;
  private history: AppliedFix[] = [];

  constructor(
    private readonly panel: NotebookPanel,
    private readonly analysis: Analysis,
  ) {
    analysis.changed.connect(() => {
      // Ctrl+Z may have taken a fix back.
      const last = this.history.at(-1);
      this.history = this.history.filter(fix => this.inEffect(fix));
      if (this.notice?.kind === 'applied' && last !== this.history.at(-1)) {
        this.tell(null);
      }
    });
  }

  get canUndo(): boolean {
    return this.history.some(fix => this.inEffect(fix));
  }

  /** Apply the repair of a finding, function or restructuring. An unsafe one always shows its diff first. */
  apply(key: string, { preview = false } = {}): Promise<void> {
    return this.attempt(async () => {
      const result = await this.analysis.current();
      const item = result.find(key);
      const repair = item && repairOf(item);
      if (!repair) {
        throw new Error('Nothing was changed: that fix no longer applies to the code.');
      }
      if ((!preview && repair.safety === 'safe') || (await confirmRepair(repair, result.cells))) {
        this.write(result, repair, item);
      }
    });
  }

  applyEverythingSafe(): Promise<void> {
    return this.attempt(async () => {
      const result = await this.analysis.current();
      const repair = await this.analysis.safeFix(result.cells);
      if (!repair.edits.length) {
        throw new Error('There is no safe fix to apply.');
      }
      this.write(result, repair);
    });
  }

  /** The analyser proposes nothing for an uncertain function. This is for one that a trial has cleared. */
  convertVerified(name: string): Promise<void> {
    return this.attempt(async () => {
      const result = await this.analysis.current();
      const repair = await this.analysis.safeFix(result.cells, [name]);
      if (!repair.edits.length) {
        throw new Error(`There is no safe way to convert \`${name}\`.`);
      }
      if (await confirmRepair(repair, result.cells)) {
        this.write(result, repair);
      }
    });
  }

  /** Take back the latest fix that is still in effect, in all its cells. */
  undo(): Promise<void> {
    return this.attempt(() => {
      const fix = this.history.findLast(fix => this.inEffect(fix));
      if (fix) {
        revertChanges(this.panel, fix.changes);
        this.history.length = this.history.indexOf(fix);
        this.tell({ kind: 'undone', message: `Restored ${this.where(fix.changes)}.`, rerun: fix.rerun });
        void this.analysis.refresh();
      }
    });
  }

  rerun(): void {
    void runCells(this.panel, this.notice?.rerun ?? []);
    this.tell(null);
  }

  tell(notice: Notice | null): void {
    this.notice = notice;
    this.changed.emit();
  }

  private write(result: Result, repair: Repair, place?: Place): void {
    if (!this.analysis.isCurrent(result.cells)) {
      throw new Error('Nothing was changed: the notebook was edited in the meantime. Try again.');
    }
    const changes = applyChanges(this.panel, cellChanges(result.cells, repair));
    const edited = changes.map(({ cell }) => cell.id);
    const { stale, hint } = consequences(result, edited);
    // Cells that an earlier fix changed still need their run.
    const rerun = [...new Set([...(this.notice?.rerun ?? []), ...edited, ...stale])];
    this.history.push({ changes, rerun });
    this.tell({ kind: 'applied', message: `Changed ${this.where(changes)}.`, rerun, hint });
    void this.analysis.refresh();

    // Ctrl+Z goes to the cell that has the focus.
    const own = changes.find(({ cell }) => place && cell.id === result.cellOf(place)?.id);
    const target = own ?? changes[0];
    if (target) {
      const before = Array.from(target.cell.source).slice(0, Math.min(...target.edits.map(edit => edit.start)));
      const lines = before.join('').split('\n');
      void reveal(this.panel, target.cell.id, { line: lines.length, column: [...(lines.at(-1) ?? '')].length + 1 });
    }
  }

  private async attempt(action: () => Promise<void> | void): Promise<void> {
    if (this.busy) {
      return;
    }
    this.busy = true;
    try {
      await action();
    } catch (error) {
      this.tell({ kind: 'refused', message: errorMessage(error), rerun: this.notice?.rerun ?? [] });
    } finally {
      this.busy = false;
    }
  }

  private inEffect(fix: AppliedFix): boolean {
    return stillChanged(this.panel, fix.changes).length > 0;
  }

  private where(changes: CellChange[]): string {
    const ids = changes.map(({ cell }) => cell.id);
    return cellList(cellNumbers(this.panel, ids));
  }
}

/** What running the edited cells alone would leave out of date in the kernel. */
function consequences(result: Result, edited: string[]): { stale: string[]; hint?: string } {
  const idOf = (place: Place) => result.cellOf(place)?.id ?? '';
  const { functions } = result.report;
  const traced = functions.filter(func => func.decorated && func.findings.some(at => edited.includes(idOf(at))));
  const hasMethods = functions.some(func => func.name.includes('.') && edited.includes(idOf(func)));
  return {
    stale: traced.map(idOf), // a graph keeps its old trace of a helper until it is defined again
    hint: hasMethods ? 'Objects and closures made earlier keep the old code until you make them again.' : undefined,
  };
}

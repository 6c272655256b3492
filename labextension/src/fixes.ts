import { Signal } from '@lumino/signaling';

import { Analysis } from './analysis';
import { Notebook, reveal, scrollTo } from './cells';
import { CellChange, cellChanges } from './changes';
import { confirmRepair } from './dialogs';
import { applyChanges, replaceSource } from './edits';
import { AppliedFix, FixHistory, inEffect } from './history';
import { Place, Repair } from './report';
import { Reruns } from './reruns';
import { Result, repairOf } from './result';
import { CellText, Snapshot, numbersOf, sameSnapshot } from './snapshot';
import { cellList, errorMessage, positionAt } from './text';
import { Trail, follow, trailOf } from './trails';

/** What the last fix or undo did, or why it did nothing, in the notebook's present terms. */
export interface Notice {
  /** Counts the fixes, undos and refusals so far. */
  event: number;
  tone: 'info' | 'warn';
  message: string;
  /** What the user should know before running the cells. */
  hints: string[];
  /** The label of the button that runs them. */
  run?: string;
  offersUndo: boolean;
}

interface Proposal {
  repair: Repair;
  preview?: boolean;
  place?: Place;
  needsRun?: boolean;
}

/** Applies and undoes one notebook's fixes. */
export class Fixes {
  readonly changed = new Signal<this, void>(this);

  private readonly history = new FixHistory();
  private readonly reruns: Reruns;
  private last: { fix: AppliedFix; cells: Trail[] } | null = null;
  private refusal: string | null = null;
  private events = 0;
  private busy = false;

  constructor(
    private readonly notebook: Notebook,
    private readonly analysis: Analysis,
  ) {
    this.reruns = new Reruns(notebook, analysis);
    this.reruns.changed.connect(() => this.changed.emit());
    notebook.context.sessionContext.kernelChanged.connect(() => this.refuse(null));
    analysis.recovered.connect(() => this.refuse(null));
    analysis.edited.connect((_, { before, after }) => {
      this.refusal = null;
      this.last &&= { ...this.last, cells: follow(this.last.cells, before, after) };
      this.history.review(after).forEach(({ fix, flipped }) => this.announce(fix, flipped));
      this.changed.emit();
    });
  }

  get canUndo(): boolean {
    return !!this.history.latest;
  }

  get notice(): Notice | null {
    const { cells, result } = this.analysis;
    const { ids } = this.reruns;
    const due = numbersOf(cells, ids);
    const touched = numbersOf(cells, this.last?.cells.map(({ id }) => id) ?? []);
    const isApplied = !!this.last && inEffect(this.last.fix);
    const done = touched.length ? `${isApplied ? 'Changed' : 'Restored'} ${cellList(touched)}.` : '';
    const advice = due.length ? `Run ${cellList(due)} again to update the kernel.` : '';
    const message = `${this.refusal ?? done} ${advice}`.trim();
    const cost = result?.costOfRunning(ids, cells);
    return !message
      ? null
      : {
          event: this.events,
          tone: this.refusal ? 'warn' : 'info',
          message,
          hints: due.length ? [cost, this.last?.fix.hint].filter(hint => hint !== undefined) : [],
          run: due.length ? `Run ${cellList(due)}${cost ? '…' : ''}` : undefined,
          offersUndo: isApplied && !this.refusal,
        };
  }

  /** Apply the repair of a finding, function or restructuring. `focus` puts the cursor at the change. */
  apply(key: string, { preview = false, focus = false } = {}): Promise<void> {
    return this.propose(focus, result => {
      const item = result.find(key);
      const repair = item && repairOf(item);
      if (!repair) {
        throw new Error('Nothing was changed: that fix no longer applies to the code.');
      }
      return { repair, place: item, preview: preview || result.needsPreview(item) };
    });
  }

  applyEverythingSafe(): Promise<void> {
    return this.propose(false, async ({ cells }) => {
      const repair = await this.analysis.safeFix(cells);
      if (!repair.edits.length) {
        throw new Error('There is no safe fix to apply.');
      }
      return { repair };
    });
  }

  /** The analyser proposes nothing for an uncertain function. This is for one that a trial has cleared. */
  convertVerified(name: string): Promise<void> {
    return this.propose(false, async ({ cells }) => {
      const repair = await this.analysis.safeFix(cells, [name]);
      if (!repair.edits.length) {
        throw new Error(`There is no safe way to convert \`${name}\`.`);
      }
      return { repair, preview: true };
    });
  }

  /** Apply what an optimization of these cells kept. */
  applyMeasured(repair: Repair, measured: Snapshot): Promise<void> {
    return this.propose(false, ({ cells }) => {
      if (!sameSnapshot(measured, cells)) {
        throw new Error('Nothing was changed: the notebook was edited while it was being measured.');
      }
      return { repair };
    });
  }

  /** Write the comment that hides a finding. */
  silence(key: string, { focus = false } = {}): Promise<void> {
    return this.propose(focus, async result => {
      const finding = result.find(key);
      if (!finding || !('rule' in finding)) {
        throw new Error('Nothing was changed: that finding no longer applies to the code.');
      }
      return { repair: await this.analysis.silencing(result.cells, finding), needsRun: false };
    });
  }

  /** Put what `%%hybridize --apply` has sent in the place of a cell's text. */
  replace(cell: CellText, text: string): void {
    const edits = [{ index: 0, start: 0, end: [...cell.source].length, text }];
    this.record({ stale: [], needsRun: true }, [{ cell, edits, after: text }]);
  }

  /** Take back the latest fix that is still in effect, in all its cells. */
  undo(): Promise<void> {
    return this.attempt(() => {
      this.history.undoing(this.analysis.cells).forEach(({ cell, source }) => replaceSource(cell.model, source));
      void this.analysis.refresh();
    });
  }

  /** Run these cells, or else those that the notice names. */
  rerun(ids?: string[]): Promise<void> {
    return this.attempt(() => this.reruns.run(() => ids ?? this.reruns.ids));
  }

  /** It shows until the code changes. */
  refuse(message: string | null): void {
    this.refusal = message;
    this.events += message ? 1 : 0;
    this.changed.emit();
  }

  dismiss(): void {
    this.last = this.refusal = null;
    this.reruns.clear();
  }

  /** Edits come from a new analysis. They are shown first if they are unsafe, or if that has found something new. */
  private propose(focus: boolean, plan: (result: Result) => Proposal | Promise<Proposal>): Promise<void> {
    return this.attempt(async () => {
      const seen = this.analysis.result;
      const result = await this.analysis.current();
      const { repair, preview, place, needsRun = true } = await plan(result);
      if (preview || repair.safety === 'unsafe' || (needsRun && seen && result.hasFindingsBeyond(seen))) {
        if (!(await confirmRepair(repair, result.cells))) {
          return;
        }
        this.analysis.requireCurrent(result, 'Nothing was changed');
        if (!result.saysTheSameAs(await this.analysis.current())) {
          throw new Error('Nothing was changed: a file that the notebook uses was edited in the meantime.');
        }
      }
      this.analysis.requireCurrent(result, 'Nothing was changed');
      const changes = cellChanges(result.cells, repair);
      this.record({ ...result.leftBehind(changes.map(({ cell }) => cell.id)), needsRun }, changes);
      this.show(changes.find(({ cell }) => place && cell === result.cellOf(place)) ?? changes[0], focus);
    });
  }

  private record(about: Omit<AppliedFix, 'changes'>, planned: CellChange[]): void {
    const changes = applyChanges(this.notebook.context.model, planned).map(change => ({ ...change, isApplied: true }));
    void this.analysis.refresh();
    const fix = { ...about, changes };
    this.history.add(fix);
    this.announce(fix, changes);
    this.refuse(null);
  }

  private announce(fix: AppliedFix, changed: AppliedFix['changes']): void {
    const trail = ({ cell, after, isApplied }: AppliedFix['changes'][number]) =>
      isApplied ? trailOf(cell.id, cell.source, after) : trailOf(cell.id, after, cell.source);
    const stale = this.analysis.cells.filter(({ id }) => fix.stale.includes(id));
    this.last = { fix, cells: fix.changes.filter(change => change.isApplied === inEffect(fix)).map(trail) };
    this.events++;
    if (fix.needsRun) {
      this.reruns.add([...changed.map(trail), ...stale.map(({ id, source }) => ({ id, source, marks: [] }))]);
    }
  }

  private show(change: CellChange | undefined, focus: boolean): void {
    if (change && focus) {
      const first = Math.min(...change.edits.map(edit => edit.start));
      void reveal(this.notebook.panel, change.cell.id, positionAt(change.cell.source, first));
    } else if (change) {
      void scrollTo(this.notebook.panel, change.cell.id);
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
      this.refuse(errorMessage(error));
    } finally {
      this.busy = false;
    }
  }
}

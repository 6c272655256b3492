import { Cell } from '@jupyterlab/cells';
import { NotebookActions } from '@jupyterlab/notebook';
import { Signal } from '@lumino/signaling';

import { Analysis } from './analysis';
import { Notebook, runCells } from './cells';
import { confirmRun } from './dialogs';
import { NO_KERNEL, onKernelLost } from './kernel';
import { Trail, follow } from './trails';

type Due = Trail & { queued?: boolean };

/** The cells whose text a fix has changed, and that have not run since. */
export class Reruns {
  readonly changed = new Signal<this, void>(this);

  private due: Due[] = [];

  constructor(
    private readonly notebook: Notebook,
    private readonly analysis: Analysis,
  ) {
    const { context } = notebook;
    const update = (
      { notebook, cell }: { notebook: { model: unknown }; cell: Cell },
      change: (trail: Due) => Due[],
    ) => {
      const { id } = cell.model;
      if (notebook.model === context.model && this.due.some(trail => trail.id === id)) {
        this.due = this.due.flatMap(trail => (trail.id === id ? change(trail) : trail));
        this.changed.emit();
      }
    };
    analysis.edited.connect((_, { before, after }) => (this.due = follow(this.due, before, after)));
    NotebookActions.executionScheduled.connect((_, run) => update(run, trail => [{ ...trail, queued: true }]), this);
    // A run that began before the fix does not count.
    NotebookActions.executed.connect(
      (_, run) => update(run, trail => (run.success && trail.queued ? [] : [{ ...trail, queued: false }])),
      this,
    );
    onKernelLost(context.sessionContext, () => this.clear());
    context.disposed.connect(() => Signal.clearData(this));
  }

  get ids(): string[] {
    return this.due.filter(trail => !trail.queued).map(trail => trail.id);
  }

  add(trails: Trail[]): void {
    this.due.push(...trails);
  }

  clear(): void {
    this.due = [];
    this.changed.emit();
  }

  /** Run the cells. If that would rebuild a model or train, the user is asked first. */
  async run(ids: () => string[]): Promise<void> {
    if (!this.notebook.context.sessionContext.session?.kernel) {
      throw new Error(NO_KERNEL);
    }
    const result = await this.analysis.current();
    const warning = result.costOfRunning(ids());
    if (!warning || (await confirmRun(warning))) {
      this.analysis.requireCurrent(result, 'Nothing was run');
      void runCells(this.notebook.panel, ids());
    }
  }
}

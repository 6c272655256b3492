import { NotebookActions } from '@jupyterlab/notebook';
import { Signal } from '@lumino/signaling';

import { Analysis } from './analysis';
import { Notebook, runCells } from './cells';
import { confirmRun } from './dialogs';
import { NO_KERNEL, onKernelLost } from './kernel';
import { Trail, follow } from './trails';

/** The cells whose text a fix has changed, and that have not run since. */
export class Reruns {
  readonly changed = new Signal<this, void>(this);

  private due: (Trail & { queued?: boolean })[] = [];

  constructor(
    private readonly notebook: Notebook,
    private readonly analysis: Analysis,
  ) {
    const { context } = notebook;
    const own = (view: { model: unknown }, id: string) =>
      view.model === context.model ? this.due.filter(trail => trail.id === id) : [];
    analysis.edited.connect((_, { before, after }) => (this.due = follow(this.due, before, after)));
    NotebookActions.executionScheduled.connect((_, { notebook, cell }) => {
      own(notebook, cell.model.id).forEach(trail => (trail.queued = true));
      this.changed.emit();
    }, this);
    NotebookActions.executed.connect((_, { notebook, cell, success }) => {
      const ran = own(notebook, cell.model.id).filter(trail => trail.queued);
      ran.forEach(trail => (trail.queued = false));
      this.due = this.due.filter(trail => !(success && ran.includes(trail)));
      this.changed.emit();
    }, this);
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

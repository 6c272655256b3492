import { Signal } from '@lumino/signaling';

import { Notebook } from './cells';
import { confirmMeasuring } from './dialogs';
import { Fixes } from './fixes';
import { Bundle, runInKernel } from './kernel';
import { REPORT_TYPE, Report } from './report';
import { Snapshot, takeSnapshot } from './snapshot';
import { errorMessage } from './text';

export type SpeedKind = 'profile' | 'optimize';

/** A profile or an optimization of the whole notebook, from the click to its result. */
export interface Measurement {
  kind: SpeedKind;
  phase: 'waiting' | 'running' | 'stopping' | 'done';
  abort: AbortController;
  cells: Snapshot;
  progress?: string;
  report?: Report;
  bundle?: Bundle;
  error?: string;
}

/** A notebook's latest measurement. The kernel only starts it: the cells run in processes of their own. */
export class Speed {
  readonly changed = new Signal<this, void>(this);
  latest: Measurement | null = null;

  constructor(
    private readonly notebook: Notebook,
    private readonly fixes: Fixes,
  ) {
    notebook.context.disposed.connect(() => this.stop());
  }

  get isBusy(): boolean {
    return !!this.latest && this.latest.phase !== 'done';
  }

  stop(): void {
    if (this.latest && this.isBusy) {
      this.latest.abort.abort();
      this.update(this.latest, { phase: 'stopping' });
    }
  }

  async start(kind: SpeedKind): Promise<void> {
    const choice = this.isBusy ? null : await confirmMeasuring(kind);
    if (!choice) {
      return;
    }
    const { context } = this.notebook;
    const run: Measurement = {
      kind,
      phase: 'waiting',
      abort: new AbortController(),
      cells: takeSnapshot(context.model),
    };
    this.latest = run;
    this.changed.emit();
    const cells = run.cells.map(({ source, number, tags }) => ({ source, number, tags }));
    const request = JSON.stringify(JSON.stringify({ kind, unsafe: choice.unsafe, cells }));
    try {
      const { bundle, error } = await runInKernel(
        context.sessionContext,
        () => ({ code: `__import__("tf_hybrid_nb.magic.speed").magic.speed.for_panel(get_ipython(), ${request})` }),
        run.abort.signal,
        () => this.update(run, { phase: 'running' }),
        progress => this.update(run, { progress }),
      );
      Object.assign(run, { bundle, report: bundle?.[REPORT_TYPE], error });
    } catch (error) {
      run.error = errorMessage(error);
    }
    this.latest = run.abort.signal.aborted ? null : run;
    this.update(run, { phase: 'done' });
    await this.apply();
  }

  /** Write what the latest optimization kept. */
  async apply(): Promise<void> {
    const repair = this.latest?.report?.optimization?.repair;
    if (this.latest && repair?.edits.length) {
      await this.fixes.applyMeasured(repair, this.latest.cells);
    }
  }

  private update(run: Measurement, changes: Partial<Measurement>): void {
    Object.assign(run, changes);
    this.changed.emit();
  }
}

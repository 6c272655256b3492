import { NotebookActions, NotebookPanel } from '@jupyterlab/notebook';
import { Signal } from '@lumino/signaling';

import { Client, NotebookQuestion } from './client';
import { Preferences } from './preferences';
import { Repair } from './report';
import { Result } from './result';
import { Snapshot, sameSnapshot, takeSnapshot } from './snapshot';
import { errorMessage } from './text';

const TYPING_PAUSE_MS = 400;

/** Keeps one notebook's report in step with its cells. */
export class Analysis {
  readonly changed = new Signal<this, void>(this);
  result: Result | null = null;
  error: string | null = null;

  private request: { abort: AbortController; cells: Snapshot; done: Promise<void> } | null = null;
  private timer = 0;
  private lastSeen: Snapshot = [];

  constructor(
    private readonly panel: NotebookPanel,
    private readonly client: Client,
    private readonly preferences: Preferences,
  ) {
    const { context } = panel;
    const refresh = () => void this.refresh();
    void context.ready.then(() => {
      if (panel.isDisposed) {
        return;
      }
      context.model.contentChanged.connect(() => this.onContentChanged(), this);
      context.model.metadataChanged.connect((_, { key }) => key === 'kernelspec' && refresh(), this);
      context.saveState.connect((_, state) => state === 'completed' && refresh(), this);
      context.pathChanged.connect(refresh, this);
      preferences.changed.connect(refresh, this);
      NotebookActions.executionScheduled.connect((_, run) => run.notebook === panel.content && this.schedule(), this);
      refresh();
    });
    panel.disposed.connect(() => {
      window.clearTimeout(this.timer);
      this.request?.abort.abort();
      Signal.clearData(this);
    });
  }

  get isPython(): boolean {
    const { model } = this.panel.context;
    const kernelspec = model.getMetadata('kernelspec') as { language?: string } | undefined;
    const language = model.getMetadata('language_info') as { name?: string } | undefined;
    return /python/i.test(kernelspec?.language || language?.name || 'python');
  }

  get state(): 'loading' | 'ready' | 'updating' | 'outdated' | 'error' {
    if (this.error !== null && !this.request) {
      return 'error';
    }
    if (!this.result) {
      return 'loading';
    }
    if (this.request || this.timer) {
      return 'updating';
    }
    return this.isCurrent(this.result.cells) ? 'ready' : 'outdated';
  }

  isCurrent(cells: Snapshot): boolean {
    return sameSnapshot(cells, takeSnapshot(this.panel));
  }

  /** Analyse now. An earlier request is abandoned, and the server skips it if it has not begun. */
  refresh(): Promise<void> {
    window.clearTimeout(this.timer);
    this.timer = 0;
    this.request?.abort.abort();
    const abort = new AbortController();
    const cells = (this.lastSeen = takeSnapshot(this.panel));
    const settle = (result: Result | null, error: string | null) => {
      if (!abort.signal.aborted) {
        [this.request, this.result, this.error] = [null, result, error];
        this.changed.emit();
      }
    };
    const done = this.client.check(this.question(cells), abort.signal).then(
      report => settle(new Result(report, cells), report.error),
      error => settle(null, errorMessage(error)),
    );
    this.request = { abort, cells, done };
    this.changed.emit();
    return done;
  }

  /** The result for the cells as they are now. */
  async current(): Promise<Result> {
    const known = this.request ?? this.result;
    if (!known || !this.isCurrent(known.cells)) {
      void this.refresh();
    }
    while (this.request && !this.panel.isDisposed) {
      await this.request.done;
    }
    if (!this.result) {
      throw new Error(this.error ?? 'The notebook was closed.');
    }
    return this.result;
  }

  /** What `tf-hybrid-nb fix` would do to these cells, or to the named functions alone. */
  safeFix(cells: Snapshot, only: string[] = []): Promise<Repair> {
    return this.client.fix(this.question(cells), only);
  }

  private question(cells: Snapshot): NotebookQuestion {
    return {
      path: this.panel.context.localPath,
      cells: this.isPython ? cells.map(({ number, source, tags }) => ({ number, source, tags })) : [],
      ignore: this.preferences.get('ignore'),
      fuse: this.preferences.get('fuse'),
    };
  }

  /** Outputs and metadata are content too, and a training loop changes them all the time. */
  private onContentChanged(): void {
    const cells = takeSnapshot(this.panel);
    if (sameSnapshot(cells, this.lastSeen)) {
      return;
    }
    this.lastSeen = cells;
    if (this.preferences.get('analyseWhileTyping')) {
      this.schedule();
    } else {
      this.changed.emit();
    }
  }

  private schedule(): void {
    const waiting = this.timer !== 0;
    window.clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void this.refresh(), TYPING_PAUSE_MS);
    if (!waiting) {
      this.changed.emit();
    }
  }
}

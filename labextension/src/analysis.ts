import { NotebookActions } from '@jupyterlab/notebook';
import { Signal } from '@lumino/signaling';

import { Notebook } from './cells';
import { Client, NoAnswer, NotebookQuestion } from './client';
import { Preferences } from './preferences';
import { Finding, Repair } from './report';
import { Result } from './result';
import { Snapshot, sameSnapshot, takeSnapshot } from './snapshot';
import { errorMessage } from './text';

const TYPING_PAUSE_MS = 400;
const RETRY_MS = 3000;

/** Keeps one notebook's report in step with its cells. */
export class Analysis {
  readonly changed = new Signal<this, void>(this);
  /** The code cells have changed. */
  readonly edited = new Signal<this, { before: Snapshot; after: Snapshot }>(this);
  /** The server has answered, after it did not. */
  readonly recovered = new Signal<this, void>(this);
  result: Result | null = null;
  error: string | null = null;

  private readonly context: Notebook['context'];
  private request: { abort: AbortController; done: Promise<void> } | null = null;
  private timer = 0;
  private lastSeen: Snapshot = [];

  constructor(
    { context }: Notebook,
    private readonly client: Client,
    private readonly preferences: Preferences,
  ) {
    this.context = context;
    const refresh = () => void this.refresh();
    void context.ready.then(() => {
      if (context.isDisposed) {
        return;
      }
      // A split, a merge or a fix is several changes, and is looked at when all are made.
      context.model.contentChanged.connect(() => queueMicrotask(() => this.onContentChanged()), this);
      context.model.metadataChanged.connect((_, { key }) => key === 'kernelspec' && refresh(), this);
      context.pathChanged.connect(refresh, this);
      preferences.changed.connect(refresh, this);
      NotebookActions.executionScheduled.connect((_, run) => {
        if (run.notebook.model === context.model) {
          this.schedule(TYPING_PAUSE_MS);
        }
      }, this);
      refresh();
    });
    context.disposed.connect(() => {
      window.clearTimeout(this.timer);
      this.request?.abort.abort();
      Signal.clearData(this);
    });
  }

  /** As they are now. */
  get cells(): Snapshot {
    return takeSnapshot(this.context.model);
  }

  get isPython(): boolean {
    const { model } = this.context;
    const kernelspec = model.getMetadata('kernelspec') as { language?: string } | undefined;
    const language = model.getMetadata('language_info') as { name?: string } | undefined;
    return /python/i.test(kernelspec?.language || language?.name || 'python');
  }

  get state(): 'loading' | 'ready' | 'updating' | 'outdated' | 'error' {
    if (this.error !== null) {
      return 'error';
    }
    if (!this.result) {
      return 'loading';
    }
    if (this.request || this.timer) {
      return 'updating';
    }
    return sameSnapshot(this.result.cells, this.cells) ? 'ready' : 'outdated';
  }

  requireCurrent(result: Result, otherwise: string): void {
    if (!sameSnapshot(result.cells, this.cells)) {
      throw new Error(`${otherwise}: the notebook was edited in the meantime. Try again.`);
    }
  }

  /** Analyse now. An earlier request is abandoned, and the server skips it if it has not begun. */
  refresh(): Promise<void> {
    this.catchUp();
    window.clearTimeout(this.timer);
    this.timer = 0;
    this.request?.abort.abort();
    const abort = new AbortController();
    const cells = this.lastSeen;
    const settle = (result: Result | null, error: string | null, retry = false) => {
      if (abort.signal.aborted) {
        return;
      }
      const hasRecovered = this.error !== null && error === null;
      [this.request, this.result, this.error] = [null, result, error];
      if (retry) {
        this.schedule(RETRY_MS);
      } else if (hasRecovered) {
        this.recovered.emit();
      }
      this.changed.emit();
    };
    const done = this.client.check(this.question(cells), abort.signal).then(
      report => settle(new Result(report, cells), report.error),
      error => settle(null, errorMessage(error), error instanceof NoAnswer),
    );
    this.request = { abort, done };
    this.changed.emit();
    return done;
  }

  /** A new result. Modules and settings can change unseen, so unchanged cells do not make an old one current. */
  async current(): Promise<Result> {
    void this.refresh();
    while (this.request && !this.context.isDisposed) {
      await this.request.done;
    }
    if (!this.result) {
      throw new Error(this.error ?? 'The notebook was closed.');
    }
    return this.result;
  }

  silencing(cells: Snapshot, finding: Finding): Promise<Repair> {
    return this.client.silence(this.question(cells), finding);
  }

  /** What `tf-hybrid-nb fix` would do to these cells, or to the named functions alone. */
  safeFix(cells: Snapshot, only: string[] = []): Promise<Repair> {
    return this.client.fix(this.question(cells), only);
  }

  private question(cells: Snapshot): NotebookQuestion {
    return {
      path: this.context.localPath,
      cells: this.isPython ? cells.map(({ number, source, tags }) => ({ number, source, tags })) : [],
      ignore: this.preferences.get('ignore'),
      fuse: this.preferences.get('fuse'),
    };
  }

  /** Returns whether the code has changed. Outputs and metadata are content too, and change all the time. */
  private catchUp(): boolean {
    const [before, after] = [this.lastSeen, this.cells];
    if (sameSnapshot(before, after)) {
      return false;
    }
    this.lastSeen = after;
    this.edited.emit({ before, after });
    return true;
  }

  private onContentChanged(): void {
    if (this.context.isDisposed || !this.catchUp()) {
      return;
    }
    if (this.preferences.get('analyseWhileTyping')) {
      this.schedule(TYPING_PAUSE_MS);
    } else {
      this.changed.emit();
    }
  }

  private schedule(delay: number): void {
    const waiting = this.timer !== 0;
    window.clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void this.refresh(), delay);
    if (!waiting) {
      this.changed.emit();
    }
  }
}

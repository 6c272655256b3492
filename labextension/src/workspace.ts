import { JupyterFrontEnd } from '@jupyterlab/application';
import { Cell } from '@jupyterlab/cells';
import { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { Signal } from '@lumino/signaling';

import { Analysis } from './analysis';
import { Notebook, moveCursor, reveal } from './cells';
import { Client } from './client';
import { showManual } from './dialogs';
import { Fixes } from './fixes';
import { Preferences } from './preferences';
import { Place } from './report';
import { Result } from './result';
import { Runs } from './runs';
import { Speed } from './speed';

interface EditorDocument {
  context: { ready: Promise<void> };
  content: { editor?: Cell['editor'] };
}

/** Everything that the extension holds about one open notebook. */
export interface Session {
  readonly notebook: Notebook;
  readonly analysis: Analysis;
  readonly fixes: Fixes;
  readonly runs: Runs;
  readonly speed: Speed;
}

/** The open notebooks. One is first analysed when it becomes the active one. */
export class Workspace {
  /** Something about the active notebook changed, or another became active. */
  readonly changed = new Signal<this, void>(this);
  readonly sessionAdded = new Signal<this, Session>(this);

  private readonly sessions = new WeakMap<Notebook['context'], Session>();
  private readonly client: Client;

  constructor(
    private readonly app: JupyterFrontEnd,
    readonly notebooks: INotebookTracker,
    readonly rendermime: IRenderMimeRegistry,
    readonly preferences: Preferences,
  ) {
    this.client = new Client(app.serviceManager.serverSettings);
    notebooks.currentChanged.connect((_, panel) => {
      if (panel) {
        this.sessionOf(panel);
      }
      this.changed.emit();
    });
    // A report also rests on modules and on `pyproject.toml`, which other editors may change too.
    const lookAgain = () => this.active?.analysis.state === 'ready' && void this.active.analysis.refresh();
    app.shell.currentChanged?.connect(lookAgain);
    window.addEventListener('focus', lookAgain);
    app.serviceManager.contents.fileChanged.connect((_, { newValue, oldValue }) => {
      const path = (newValue ?? oldValue)?.path ?? '';
      if (path.endsWith('.py')) {
        notebooks.forEach(({ context }) => this.sessions.get(context)?.runs.overtake(`${path} has changed since`));
      }
      if (this.active?.notebook.context.isReady) {
        void this.active.analysis.refresh();
      }
    });
  }

  get active(): Session | null {
    const panel = this.notebooks.currentWidget;
    return panel && !panel.isDisposed ? this.sessionOf(panel) : null;
  }

  sessionOf({ context }: NotebookPanel): Session {
    const known = this.sessions.get(context);
    if (known) {
      return known;
    }
    const { notebooks } = this;
    const isActive = () => notebooks.currentWidget?.context === context;
    const notebook = {
      context,
      get panel() {
        return (isActive() ? notebooks.currentWidget : notebooks.find(view => view.context === context))!;
      },
    };
    const analysis = new Analysis(notebook, this.client, this.preferences);
    const fixes = new Fixes(notebook, analysis);
    const session = {
      notebook,
      analysis,
      fixes,
      runs: new Runs(notebook, analysis),
      speed: new Speed(notebook, fixes),
    };
    this.sessions.set(context, session);
    for (const part of [analysis, session.fixes, session.runs, session.speed]) {
      part.changed.connect(() => isActive() && this.changed.emit());
    }
    this.sessionAdded.emit(session);
    return session;
  }

  /** The active notebook may lie behind another tab. */
  bringForward({ notebook: { panel } }: Session): void {
    if (!panel.isVisible) {
      this.app.shell.activateById(panel.id);
    }
  }

  /** Go to where the place is now. */
  async jump(session: Session, shown: Result, seen: Place): Promise<void> {
    const { analysis } = session;
    const mayHaveMoved = !!seen.path || analysis.state !== 'ready';
    const latest = mayHaveMoved ? await analysis.current().catch(() => shown) : shown;
    const moved = latest.find(shown.keyOf(seen));
    const [result, place] = moved ? [latest, moved] : [shown, seen];
    const cell = result.cellOf(place);
    if (cell) {
      this.bringForward(session);
      await reveal(session.notebook.panel, cell.id, place);
    } else if (place.path) {
      const opening = this.app.commands.execute('docmanager:open', { path: place.path, factory: 'Editor' });
      const file = (await opening) as EditorDocument | undefined;
      await file?.context.ready;
      moveCursor(file?.content.editor, place);
    }
  }

  explain(rule: string): Promise<void> {
    return showManual(rule, this.client.manual(rule), this.rendermime);
  }
}

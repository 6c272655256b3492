import { JupyterFrontEnd } from '@jupyterlab/application';
import { Cell } from '@jupyterlab/cells';
import { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { Signal } from '@lumino/signaling';

import { Analysis } from './analysis';
import { moveCursor, reveal } from './cells';
import { Client } from './client';
import { showManual } from './dialogs';
import { Fixes } from './fixes';
import { Preferences } from './preferences';
import { Place } from './report';
import { Result } from './result';
import { Runs } from './runs';

interface EditorDocument {
  context: { ready: Promise<void> };
  content: { editor?: Cell['editor'] };
}

/** Everything that the extension holds about one open notebook. */
export interface Session {
  readonly panel: NotebookPanel;
  readonly analysis: Analysis;
  readonly fixes: Fixes;
  readonly runs: Runs;
}

/** The open notebooks. One is first analysed when it becomes the active one. */
export class Workspace {
  /** Something about the active notebook changed, or another became active. */
  readonly changed = new Signal<this, void>(this);
  readonly sessionAdded = new Signal<this, Session>(this);

  private readonly sessions = new WeakMap<NotebookPanel, Session>();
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
  }

  get active(): Session | null {
    const panel = this.notebooks.currentWidget;
    return panel && !panel.isDisposed ? this.sessionOf(panel) : null;
  }

  sessionOf(panel: NotebookPanel): Session {
    let session = this.sessions.get(panel);
    if (!session) {
      const analysis = new Analysis(panel, this.client, this.preferences);
      session = { panel, analysis, fixes: new Fixes(panel, analysis), runs: new Runs(panel) };
      this.sessions.set(panel, session);
      for (const part of [analysis, session.fixes, session.runs]) {
        part.changed.connect(() => panel === this.notebooks.currentWidget && this.changed.emit());
      }
      this.sessionAdded.emit(session);
    }
    return session;
  }

  /** The active notebook may lie behind another tab. */
  bringForward({ panel }: Session): void {
    if (!panel.isVisible) {
      this.app.shell.activateById(panel.id);
    }
  }

  async jump(session: Session, result: Result, place: Place): Promise<void> {
    const cell = result.cellOf(place);
    if (cell) {
      this.bringForward(session);
      await reveal(session.panel, cell.id, place);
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

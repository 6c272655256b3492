import { PathExt } from '@jupyterlab/coreutils';
import { ReactWidget, ToolbarButtonComponent, closeIcon, refreshIcon, undoIcon } from '@jupyterlab/ui-components';
import * as React from 'react';

import { graphIcon } from '../icon';
import { Prose } from '../prose';
import { Session, Workspace } from '../workspace';
import { Overview } from './overview';
import { Action, Link } from './parts';

export const PANEL_ID = 'tf-hybrid-nb-panel';
const TITLE = 'TensorFlow Graphs';

/** The side panel. It follows the active notebook. */
export class GraphPanel extends ReactWidget {
  constructor(private readonly workspace: Workspace) {
    super();
    this.id = PANEL_ID;
    this.title.icon = graphIcon;
    this.title.caption = TITLE;
    this.addClass('jp-SidePanel');
    Object.assign(this.node, { role: 'region', ariaLabel: TITLE, tabIndex: -1 });
    this.node.addEventListener('keydown', event => this.moveBetweenRows(event));
    this.keepFocus();
    workspace.changed.connect(() => {
      this.node.dataset.state = workspace.active?.analysis.state ?? 'empty';
      if (this.isVisible) {
        this.update();
      }
    });
  }

  protected onAfterShow(): void {
    this.update();
  }

  protected onActivateRequest(): void {
    if (!this.node.contains(document.activeElement)) {
      this.node.focus();
    }
  }

  protected render(): React.JSX.Element {
    const { workspace } = this;
    const session = workspace.active;
    return (
      <>
        <h2 className="jp-SidePanel-header tfh-title">{TITLE}</h2>
        {session ? (
          <React.Fragment key={session.notebook.context.path}>
            <Toolbar session={session} />
            <div role="status">
              <NoticeBar session={session} />
            </div>
            <div className="tfh-content">
              <Content workspace={workspace} session={session} />
            </div>
          </React.Fragment>
        ) : (
          <Placeholder title="No notebook">Open a notebook to see which functions can become graphs.</Placeholder>
        )}
      </>
    );
  }

  /** A button that goes, or is disabled, would leave the keyboard nowhere. On the panel itself, Enter does nothing. */
  private keepFocus(): void {
    let last: Element | null = null;
    this.node.addEventListener('focusin', event => (last = event.target as Element));
    new MutationObserver(() => {
      const isLost = last && (!last.isConnected || last.hasAttribute('disabled'));
      if (isLost && [document.body, last].includes(document.activeElement)) {
        this.node.focus();
      }
    }).observe(this.node, { subtree: true, childList: true, attributeFilter: ['disabled'] });
  }

  private moveBetweenRows(event: KeyboardEvent): void {
    const rows = [...this.node.querySelectorAll<HTMLElement>('.tfh-row-toggle')];
    const index = rows.indexOf(event.target as HTMLElement);
    const targets: Record<string, number> = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: rows.length - 1 };
    const row = rows[targets[event.key] ?? -1];
    if (row && (index >= 0 || event.target === this.node)) {
      event.preventDefault();
      row.focus();
    }
  }
}

function Toolbar({ session: { notebook, analysis, fixes } }: { session: Session }) {
  const { path } = notebook.context;
  return (
    <div className="tfh-toolbar">
      <span className="tfh-file" title={path}>
        {PathExt.basename(path)}
      </span>
      <ToolbarButtonComponent
        icon={undoIcon}
        tooltip="Undo the last fix in all its cells"
        enabled={fixes.canUndo}
        onClick={() => void fixes.undo()}
      />
      <ToolbarButtonComponent icon={refreshIcon} tooltip="Analyse again" onClick={() => void analysis.refresh()} />
    </div>
  );
}

function NoticeBar({ session: { fixes } }: { session: Session }) {
  const { notice } = fixes;
  if (!notice) {
    return null;
  }
  return (
    <div className="tfh-callout tfh-notice" data-tone={notice.tone}>
      <div>
        {[notice.message, ...notice.hints].map(text => (
          <p key={text}>
            <Prose text={text} />
          </p>
        ))}
        <div className="tfh-controls">
          {notice.run && <Action onClick={() => void fixes.rerun()}>{notice.run}</Action>}
          {notice.offersUndo && <Action onClick={() => void fixes.undo()}>Undo</Action>}
        </div>
      </div>
      <ToolbarButtonComponent icon={closeIcon} tooltip="Dismiss" onClick={() => fixes.dismiss()} />
    </div>
  );
}

function Content({ workspace, session }: { workspace: Workspace; session: Session }) {
  const { analysis } = session;
  const { result, state } = analysis;
  const refresh = () => void analysis.refresh();
  if (!analysis.isPython) {
    return <Placeholder title="Not a Python notebook">Only Python cells are analysed.</Placeholder>;
  }
  if (state === 'error') {
    return (
      <Placeholder title="Cannot analyse this notebook" role="alert">
        <p>
          <Prose text={analysis.error ?? ''} />
        </p>
        <Action onClick={refresh}>Try again</Action>
      </Placeholder>
    );
  }
  if (!result) {
    return <Placeholder title="Analysing…">No code is run.</Placeholder>;
  }
  return (
    <>
      {state === 'outdated' && (
        <div className="tfh-callout tfh-outdated" data-tone="plain">
          The notebook has changed. <Link onClick={refresh}>Analyse again</Link>
        </div>
      )}
      <Overview context={{ workspace, session, result }} />
    </>
  );
}

function Placeholder({ title, role = 'status', children }: React.PropsWithChildren<{ title: string; role?: string }>) {
  return (
    <div className="tfh-placeholder" role={role}>
      <h3>{title}</h3>
      {children}
    </div>
  );
}

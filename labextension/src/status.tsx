/** What shows while the panel is closed: a count in the status bar, and a notification after a fix. */

import { Notification } from '@jupyterlab/apputils';
import { IStatusBar } from '@jupyterlab/statusbar';
import { ReactWidget, UseSignal } from '@jupyterlab/ui-components';
import { Widget } from '@lumino/widgets';
import * as React from 'react';

import { graphIcon } from './icon';
import { needsAttention } from './report';
import { plural } from './text';
import { Workspace } from './workspace';

const NOTIFICATION_MS = 15000;

export function addStatusCount(statusBar: IStatusBar, workspace: Workspace, openPanel: () => void): void {
  const count = () => {
    const report = workspace.active?.analysis.result?.report;
    const others = report ? report.restructurings.length + (report.slow_paths?.length ?? 0) : 0;
    return (report?.functions.filter(needsAttention).length ?? 0) + others;
  };
  const item = ReactWidget.create(
    <UseSignal signal={workspace.changed}>
      {() => (
        <button className="tfh-status" title="Show the TensorFlow Graphs panel" onClick={openPanel}>
          <graphIcon.react tag="span" />
          {plural(count(), 'suggestion')}
        </button>
      )}
    </UseSignal>,
  );
  statusBar.registerStatusItem('tf-hybrid-nb:count', {
    item,
    align: 'left',
    rank: 10,
    isActive: () => count() > 0,
    activeStateChanged: workspace.changed,
  });
}

export function notifyWhileHidden(workspace: Workspace, sidePanel: Widget): void {
  workspace.sessionAdded.connect((_, { fixes, notebook }) => {
    let shown: { id?: string; event?: unknown; message?: string } = {};
    const dismiss = () => shown.id && Notification.dismiss(shown.id);
    notebook.context.disposed.connect(dismiss);
    fixes.changed.connect(({ notice }) => {
      const isNews = notice?.event !== shown.event;
      if (!isNews && notice?.message === shown.message) {
        return;
      }
      dismiss(); // it cannot follow new cell numbers, or a run
      shown = { event: notice?.event, message: notice?.message };
      if (notice && isNews && !sidePanel.isVisible) {
        const actions = [
          ...(notice.run ? [{ label: notice.run, callback: () => void fixes.rerun() }] : []),
          ...(notice.offersUndo ? [{ label: 'Undo', callback: () => void fixes.undo() }] : []),
        ];
        const type = notice.tone === 'warn' ? 'warning' : 'info';
        shown.id = Notification.emit(notice.message, type, { actions, autoClose: NOTIFICATION_MS });
      }
    });
  });
}

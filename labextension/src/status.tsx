/** What shows while the panel is closed: a count in the status bar, and a notification after a fix. */

import { Notification } from '@jupyterlab/apputils';
import { IStatusBar } from '@jupyterlab/statusbar';
import { ReactWidget, UseSignal } from '@jupyterlab/ui-components';
import { Widget } from '@lumino/widgets';
import * as React from 'react';

import { cellNumbers } from './cells';
import { graphIcon } from './icon';
import { needsAttention } from './report';
import { cellList, plural } from './text';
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
  workspace.sessionAdded.connect((_, { fixes, panel }) => {
    let shown: string | undefined;
    const dismiss = () => shown && Notification.dismiss(shown);
    panel.disposed.connect(dismiss);
    fixes.changed.connect(({ notice }) => {
      dismiss();
      if (!notice || sidePanel.isVisible) {
        return;
      }
      const rerun = cellNumbers(panel, notice.rerun);
      const actions = [
        ...(rerun.length ? [{ label: `Run ${cellList(rerun)}`, callback: () => fixes.rerun() }] : []),
        ...(notice.kind === 'applied' ? [{ label: 'Undo', callback: () => void fixes.undo() }] : []),
      ];
      const message = [notice.message, notice.hint ?? ''].join(' ').trim();
      const type = notice.kind === 'refused' ? 'warning' : 'info';
      shown = Notification.emit(message, type, { actions, autoClose: NOTIFICATION_MS });
    });
  });
}

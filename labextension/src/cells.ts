/** Finding, showing and running a live notebook's cells by id. */

import { Cell } from '@jupyterlab/cells';
import { NotebookActions, NotebookPanel } from '@jupyterlab/notebook';

import { Place } from './report';
import { utf16Length } from './text';

/** An open notebook. It may have several views, which share all else. */
export interface Notebook {
  readonly context: NotebookPanel['context'];
  /** The active view, or else any. */
  readonly panel: NotebookPanel;
}

function findCell(panel: NotebookPanel, id: string): Cell | undefined {
  return panel.content.widgets.find(cell => cell.model.id === id);
}

/** The focus stays where it is. */
export async function scrollTo(panel: NotebookPanel, id: string): Promise<void> {
  const index = panel.content.widgets.findIndex(cell => cell.model.id === id);
  await panel.content.scrollToItem(index).catch(() => undefined); // rejects when a later scroll takes over
}

/** Put the cursor in a cell, which may be off screen, collapsed or without an editor so far. */
export async function reveal(panel: NotebookPanel, id: string, at?: Pick<Place, 'line' | 'column'>): Promise<void> {
  const notebook = panel.content;
  const cell = findCell(panel, id);
  if (!cell) {
    return;
  }
  if (cell.isHidden) {
    NotebookActions.expandParent(cell, notebook);
  }
  cell.inputHidden = false;
  notebook.deselectAll();
  notebook.activeCellIndex = notebook.widgets.indexOf(cell);
  await scrollTo(panel, id);
  await cell.ready;
  const { editor } = cell;
  if (!editor || notebook.activeCell !== cell) {
    return;
  }
  notebook.mode = 'edit';
  editor.focus();
  moveCursor(editor, at);
}

export function moveCursor(editor: Cell['editor'] | undefined, at?: Pick<Place, 'line' | 'column'>): void {
  if (editor && at) {
    const line = Math.max(0, Math.min(at.line, editor.lineCount) - 1);
    const position = { line, column: utf16Length(editor.getLine(line) ?? '', at.column - 1) };
    editor.setCursorPosition(position);
    editor.revealPosition(position);
  }
}

export function runCells(panel: NotebookPanel, ids: string[]): Promise<boolean> {
  const cells = panel.content.widgets.filter(cell => ids.includes(cell.model.id));
  return NotebookActions.runCells(panel.content, cells, panel.sessionContext);
}

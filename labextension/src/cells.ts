/** Finding, showing and running a live notebook's cells by id. */

import { Cell } from '@jupyterlab/cells';
import { NotebookActions, NotebookPanel } from '@jupyterlab/notebook';

import { Place } from './report';
import { utf16Length } from './text';

export function findCell(panel: NotebookPanel, id: string): Cell | undefined {
  return panel.content.widgets.find(cell => cell.model.id === id);
}

/** The present numbers of those cells that still exist, in order. */
export function cellNumbers(panel: NotebookPanel, ids: string[]): number[] {
  return panel.content.widgets.flatMap((cell, index) => (ids.includes(cell.model.id) ? [index + 1] : []));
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
  await notebook.scrollToItem(notebook.activeCellIndex).catch(() => undefined); // rejects when a later scroll takes over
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

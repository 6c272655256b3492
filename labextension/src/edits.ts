/** Writing a repair into the cells, and taking it back. */

import { ICellModel } from '@jupyterlab/cells';
import { NotebookPanel } from '@jupyterlab/notebook';

import { cellNumbers, findCell } from './cells';
import { Edit, Repair } from './report';
import { CellText, Snapshot } from './snapshot';
import { Splice, cellList, spliced, splices } from './text';

export interface CellChange {
  cell: CellText;
  edits: Edit[];
  after: string;
}

export function cellChanges(cells: Snapshot, repair: Repair): CellChange[] {
  return cells.flatMap((cell, index) => {
    const edits = repair.edits.filter(edit => edit.index === index);
    return edits.length ? [{ cell, edits, after: spliced(cell.source, edits) }] : [];
  });
}

/**
 * Changes every cell or none, and returns what undoing must restore. The caller has made sure that the cells still hold
 * the text that was analysed.
 */
export function applyChanges(panel: NotebookPanel, changes: CellChange[]): CellChange[] {
  const locked = changes.filter(({ cell }) => cell.model.getMetadata('editable') === false);
  if (locked.length) {
    throw new Error(`Nothing was changed: ${cellList(locked.map(({ cell }) => cell.number))} cannot be edited.`);
  }
  return changes.map(planned => {
    const change = planned.cell.source.includes('\r') ? withLineFeeds(panel, planned) : planned;
    write(change.cell.model, splices(change.cell.source, change.edits));
    return change;
  });
}

/**
 * JupyterLab's editor drops the CR of a CRLF while its model keeps it, so an edit lands in two different places.
 * No edit can bring the two together again: the cell has to be replaced by a copy with plain line feeds.
 */
function withLineFeeds(panel: NotebookPanel, { cell, edits, after }: CellChange): CellChange {
  const plain = (text: string) => text.replace(/\r\n?/g, '\n');
  const offset = (codePoints: number) => [...plain([...cell.source].slice(0, codePoints).join(''))].length;
  const { sharedModel, cells } = panel.context.model;
  const source = plain(cell.source);
  const copy = { ...cell.model.sharedModel.toJSON(), source };
  sharedModel.transact(() => {
    sharedModel.deleteCell(cell.number - 1);
    sharedModel.insertCell(cell.number - 1, copy);
  }, false);
  return {
    cell: { ...cell, source, model: cells.get(cell.number - 1) },
    edits: edits.map(edit => ({ ...edit, start: offset(edit.start), end: offset(edit.end), text: plain(edit.text) })),
    after: plain(after),
  };
}

/** Restores every cell or none, so that no later typing is lost. Cells that Ctrl+Z has restored are passed over. */
export function revertChanges(panel: NotebookPanel, changes: CellChange[]): void {
  const pending = stillChanged(panel, changes);
  const edited = pending.filter(({ model, after }) => model.sharedModel.getSource() !== after);
  if (edited.length) {
    const ids = edited.map(({ cell }) => cell.id);
    const where = cellList(cellNumbers(panel, ids));
    throw new Error(`Nothing was undone: you have edited ${where} since the fix. Undo that first, with Ctrl+Z.`);
  }
  pending.forEach(({ model, cell, after }) => write(model, [{ from: 0, to: after.length, text: cell.source }]));
}

/** Those changes whose cell exists and differs from what it was, each with the cell's present model. */
export function stillChanged(panel: NotebookPanel, changes: CellChange[]): (CellChange & { model: ICellModel })[] {
  return changes.flatMap(change => {
    const model = findCell(panel, change.cell.id)?.model;
    return model && model.sharedModel.getSource() !== change.cell.source ? [{ ...change, model }] : [];
  });
}

/** One step of the cell's own undo history. A transaction on the whole notebook would bypass that history. */
function write({ sharedModel }: ICellModel, edits: Splice[]): void {
  // Yjs merges changes made in quick succession, so Ctrl+Z would take the user's typing along.
  const { undoManager } = sharedModel as { undoManager?: { stopCapturing(): void } | null };
  undoManager?.stopCapturing();
  sharedModel.transact(() => edits.forEach(({ from, to, text }) => sharedModel.updateSource(from, to, text)));
  undoManager?.stopCapturing();
}

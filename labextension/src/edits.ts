/** Writing a repair into the cells, and taking it back. */

import { ICellModel } from '@jupyterlab/cells';
import { INotebookModel } from '@jupyterlab/notebook';

import { CellChange } from './changes';
import { Splice, cellList, splices } from './text';

/**
 * Changes every cell or none, and returns what undoing must restore. The caller has made sure that the cells still hold
 * the text that was analysed.
 */
export function applyChanges(notebook: INotebookModel, changes: CellChange[]): CellChange[] {
  const locked = changes.filter(({ cell }) => cell.model.getMetadata('editable') === false);
  if (locked.length) {
    throw new Error(`Nothing was changed: ${cellList(locked.map(({ cell }) => cell.number))} cannot be edited.`);
  }
  return changes.map(planned => {
    const change = planned.cell.source.includes('\r') ? withLineFeeds(notebook, planned) : planned;
    write(change.cell.model, splices(change.cell.source, change.edits));
    return change;
  });
}

/**
 * JupyterLab's editor drops the CR of a CRLF while its model keeps it, so an edit lands in two different places.
 * No edit can bring the two together again: the cell has to be replaced by a copy with plain line feeds.
 */
function withLineFeeds({ sharedModel, cells }: INotebookModel, { cell, edits, after }: CellChange): CellChange {
  const plain = (text: string) => text.replace(/\r\n?/g, '\n');
  const offset = (codePoints: number) => [...plain([...cell.source].slice(0, codePoints).join(''))].length;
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

export function replaceSource(model: ICellModel, text: string): void {
  write(model, [{ from: 0, to: model.sharedModel.getSource().length, text }]);
}

/** One step of the cell's own undo history. A transaction on the whole notebook would bypass that history. */
function write({ sharedModel }: ICellModel, edits: Splice[]): void {
  // Yjs merges changes made in quick succession, so Ctrl+Z would take the user's typing along.
  const { undoManager } = sharedModel as { undoManager?: { stopCapturing(): void } | null };
  undoManager?.stopCapturing();
  sharedModel.transact(() => edits.forEach(({ from, to, text }) => sharedModel.updateSource(from, to, text)));
  undoManager?.stopCapturing();
}

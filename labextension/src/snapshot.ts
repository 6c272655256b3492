import { ICellModel } from '@jupyterlab/cells';
import { INotebookModel } from '@jupyterlab/notebook';

export interface CellText {
  model: ICellModel;
  /** Moving a cell replaces its model but keeps its id. */
  id: string;
  /** Among all cells, from 1. */
  number: number;
  source: string;
  tags: string[];
}

/** A notebook's code cells at one moment. A report's `index` points into the snapshot that it was made from. */
export type Snapshot = readonly CellText[];

export function takeSnapshot(notebook: INotebookModel): Snapshot {
  return Array.from(notebook.isDisposed ? [] : notebook.cells)
    .map((model, index) => ({
      model,
      id: model.id,
      number: index + 1,
      source: model.sharedModel.getSource(),
      tags: tagsOf(model),
    }))
    .filter(cell => isPython(cell.model));
}

/** The numbers of those cells that exist, in order. */
export function numbersOf(cells: Snapshot, ids: string[]): number[] {
  return cells.filter(({ id }) => ids.includes(id)).map(({ number }) => number);
}

function tagsOf(model: ICellModel): string[] {
  const tags: unknown = model.getMetadata('tags');
  return Array.isArray(tags) ? tags.map(String) : [];
}

/** VS Code lets a code cell have a language of its own. */
function isPython(model: ICellModel): boolean {
  const vscode = model.getMetadata('vscode') as { languageId?: string } | undefined;
  return model.type === 'code' && (vscode?.languageId ?? 'python') === 'python';
}

export function sameSnapshot(a: Snapshot, b: Snapshot): boolean {
  return (
    a.length === b.length &&
    a.every(
      (cell, i) =>
        cell.model === b[i]?.model &&
        cell.number === b[i].number &&
        cell.source === b[i].source &&
        cell.tags.join() === b[i].tags.join(),
    )
  );
}

/** Whether the two would run alike. Empty cells, such as the one that Shift+Enter adds, do not count. */
export function sameCode(a: Snapshot, b: Snapshot): boolean {
  const code = (cells: Snapshot) => JSON.stringify(cells.map(cell => cell.source.trim()).filter(Boolean));
  return code(a) === code(b);
}

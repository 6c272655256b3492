import assert from 'node:assert/strict';
import { test } from 'node:test';

import { cellChanges } from '../src/changes';
import { FixHistory } from '../src/history';
import { cells, repair } from './samples';

/** Adds a fix that appends `!` to each of the cells. */
function fix(history: FixHistory, sources: Record<string, string>): FixHistory {
  const edits = Object.values(sources).map(({ length }, at) => repair([at, length, length, '!']).edits[0]!);
  const changes = cellChanges(cells(sources), { ...repair(), edits });
  history.add({ changes: changes.map(change => ({ ...change, isApplied: true })), stale: [], needsRun: true });
  return history;
}

function undoing(history: FixHistory, sources: Record<string, string>): string[] {
  history.review(cells(sources));
  return history.undoing(cells(sources)).map(({ cell, source }) => `${cell.id}=${source}`);
}

test('undo restores what Ctrl+Z has not, also in a cell that was cut and pasted', () => {
  const history = fix(new FixHistory(), { a: 'x', b: 'y' });
  assert.deepEqual(undoing(history, { a: 'x!', new: 'y!' }), ['a=x', 'new=y']);
  assert.deepEqual(undoing(history, { a: 'x', b: 'y!' }), ['b=y']);
  assert.deepEqual(undoing(history, { a: 'x, typed', b: 'y!' }), ['b=y']);
});

test('undo refuses after an edit, a merge or a deletion', () => {
  const history = fix(new FixHistory(), { a: 'x', b: 'y' });
  assert.throws(() => undoing(history, { new: '', a: 'x!', b: 'y!?' }), /edited cell 3/);
  assert.throws(() => undoing(history, { a: 'x!', new: 'y!\nz' }), /merged/);
  assert.throws(() => undoing(history, { a: 'x!' }), /deleted/);
});

test('fixes of one cell are undone in turn, and redo brings each back', () => {
  const history = fix(fix(new FixHistory(), { a: 'x' }), { a: 'x!' });
  const turns = ['x!!', 'x!', 'x', 'x!', 'x!!'].map(a => undoing(history, { a }));
  assert.deepEqual(turns, [['a=x!'], ['a=x'], [], ['a=x'], ['a=x!']]);
});

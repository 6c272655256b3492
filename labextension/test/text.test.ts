import assert from 'node:assert/strict';
import { test } from 'node:test';

import { sameCode, sameSnapshot } from '../src/snapshot';
import { cellList, counterpart, messagePieces, positionAt, quoted, spliced } from '../src/text';
import { cells, repair } from './samples';

test('edits count code points, in any order, and insertions at one offset keep theirs', () => {
  const { edits } = repair([0, 4, 6, 'tf'], [0, 0, 0, 'a'], [0, 0, 0, 'b']);
  assert.equal(spliced('🎲🚀, np.x', edits), 'ab🎲🚀, tf.x');
});

test('a position counts code points, after each kind of line end', () => {
  for (const end of ['\n', '\r\n', '\r']) {
    assert.deepEqual(positionAt(`🎲${end}🚀 x`, 3 + end.length), { line: 2, column: 3 });
  }
});

test('cells are listed as in a sentence', () => {
  assert.deepEqual([[3], [2, 3, 5]].map(cellList), ['cell 3', 'cells 2, 3 and 5']);
});

test('code stands at the odd places of a message, and a lone backtick is text', () => {
  assert.deepEqual(messagePieces('`a` or `b'), ['', 'a', ' or `b']);
});

test('a quoted path keeps its backslashes', () => {
  assert.equal(quoted('C:\\my "a"'), '"C:\\my \\"a\\""');
});

test('lines of a diff pair up only where as many come as go', () => {
  const lines = ['-a', '-b', '+A', '+B', ' c', '-d', '+D', '+E'];
  const pairs = lines.map((_, at) => counterpart(lines, at) ?? '');
  assert.deepEqual(pairs, ['+A', '+B', '-a', '-b', '', '', '', '']);
});

test('an empty cell changes the snapshot and not the code', () => {
  const [before, after] = [cells({ a: 'x' }), cells({ new: ' ', a: 'x' })];
  assert.deepEqual([sameSnapshot(before, after), sameCode(before, after)], [false, true]);
  assert.equal(sameCode(before, cells({ a: 'y' })), false);
});

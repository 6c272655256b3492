import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Report } from '../src/report';
import { Result } from '../src/result';
import { cells, finding, func, repair, report } from './samples';

function result(fields: Partial<Report>, sources: Record<string, string> = { a: 'one\ntwo', b: 'three' }): Result {
  return new Result(report(fields), cells(sources));
}

test('a key finds its item after cells and lines have moved, and tells twins apart', () => {
  const twins = (index: number, line: number) => [finding({ index, line }), finding({ index, line: line + 1 })];
  const [old, moved] = [twins(0, 1), twins(1, 5)];
  const before = result({ functions: [func('f', { findings: old })] });
  const after = result({ functions: [func('f', { index: 1, findings: moved })] }, { new: '', a: '' });
  assert.equal(after.find(before.keyOf(old[1]!)), moved[1]);
  assert.equal(after.hasFindingsBeyond(before), false);
  assert.equal(after.hasFindingsBeyond(result({ functions: [func('f', { findings: [old[0]!] })] })), true);
});

test('a fix shows its diff if it is unsafe or leaves the line of its finding', () => {
  const repairs = [
    repair([0, 0, 3, '']),
    repair([0, 0, 3, ''], [0, 4, 5, '']),
    repair([1, 0, 1, '']),
    { ...repair([0, 0, 3, '']), safety: 'unsafe' as const },
  ];
  const labels = repairs.map(each => result({}).actionOn(finding({ repair: each })));
  assert.deepEqual(labels, ['Fix', 'Fix…', 'Fix…', 'Fix (unsafe)…']);
  assert.equal(result({}).actionOn(func('f', { conversion: repairs[1] }), 'f'), 'Convert f');
});

test('a graph whose helper is fixed must be defined again', () => {
  const graph = func('step', { index: 1, decorated: true, findings: [finding({ index: 0 })] });
  assert.deepEqual(result({ functions: [graph] }).leftBehind(['a']), { stale: ['b'], hint: undefined });
  assert.match(result({ functions: [func('Net.call')] }).leftBehind(['a']).hint ?? '', /keep the old code/);
});

test('the cost of a run is told for the chosen cells, by their present numbers', () => {
  const costly = result({ builds: [0], trains: [1] });
  assert.equal(costly.costOfRunning(['b'], cells({ new: '', a: '', b: '' })), 'Running cell 3 trains again.');
  assert.match(costly.costOfRunning(['a', 'b']) ?? '', /cell 1 makes a model.*cell 2 trains/);
  assert.equal(costly.costOfRunning(['other']), undefined);
});

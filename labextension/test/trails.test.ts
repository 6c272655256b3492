import assert from 'node:assert/strict';
import { test } from 'node:test';

import { follow, trailOf } from '../src/trails';
import { cells } from './samples';

const START = { a: 'fixed()\ntrain()', b: 'plot()' };

/** Where the fix is after the notebook has been in each of these states. */
function after(...states: Record<string, string>[]): string[] {
  const snapshots = [START, ...states].map(cells);
  let trails = [trailOf('a', 'faulty()\ntrain()', START.a)];
  snapshots.slice(1).forEach((now, at) => (trails = follow(trails, snapshots[at]!, now)));
  return trails.map(({ id }) => id);
}

test('a split leads to the half with the fix, whichever half keeps the id', () => {
  assert.deepEqual(after({ new: 'fixed()', a: 'train()', b: 'plot()' }), ['new']);
  assert.deepEqual(after({ a: 'fixed()', new: 'train()', b: 'plot()' }), ['a']);
  assert.deepEqual(after({ top: 'fixed()', end: 'train()', b: 'plot()' }), ['top']);
});

test('once the fixed line is edited, both halves count', () => {
  assert.deepEqual(after({ a: 'mine()\ntrain()' }, { new: 'mine()', a: 'train()' }), ['new', 'a']);
});

test('a merge leads to the merged cell', () => {
  assert.deepEqual(after({ b: `${START.a}\n\nplot()` }), ['b']);
  assert.deepEqual(after({ new: `${START.a}\n\nplot()` }), ['new']);
});

test('a cell that is cut and pasted is found again, and a copy is not taken for it', () => {
  assert.deepEqual(after({ b: 'plot()' }, { b: 'plot()', new: START.a }), ['new']);
  assert.deepEqual(after({ ...START, new: START.a }), ['a']);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { bestFirst, needsAttention } from '../src/report';
import { finding, func } from './samples';

test('a doubt about a graph, or a finding that nobody need act on, asks for no attention', () => {
  assert.ok(!needsAttention(func('a', { decorated: true, findings: [finding({ effect: 'unknown' })] })));
  assert.ok(!needsAttention(func('b', { findings: [finding({ effect: 'raises', shown: false })] })));
  assert.ok(needsAttention(func('c', { decorated: true, findings: [finding({ effect: 'raises', shown: true })] })));
});

test('a faulty graph comes first, and then the most work', () => {
  const faulty = func('faulty', { decorated: true, work: 1, findings: [finding({ effect: 'differs' })] });
  const listed = [func('act', { suggested: true, work: 10 }), func('replay', { suggested: true, work: 90 }), faulty];
  assert.deepEqual(
    bestFirst(listed).map(each => each.name),
    ['faulty', 'replay', 'act'],
  );
});

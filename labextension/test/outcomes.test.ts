import assert from 'node:assert/strict';
import { test } from 'node:test';

import { answerFor, describe, doubted } from '../src/outcomes';
import { ExportReport, Restructuring, Trial } from '../src/report';
import { func, report } from './samples';

const AGREES: Trial = { outcome: 'agrees', message: '', speedup: null };

test('a function that is split is answered by the trial of its split', () => {
  const split = { kind: 'split', name: 'learn_step', trial: AGREES } as Restructuring;
  const tried = report({ functions: [func('learn', { trial: null })], restructurings: [split] });
  assert.equal(answerFor(func('learn'), tried, true).standIn, 'learn_step');
  const both = { ...tried, functions: [func('learn', { trial: { ...AGREES, outcome: 'raises' } })] };
  assert.equal(answerFor(func('learn', { verdict: 'blocked' }), both, true).trial, AGREES);
  assert.equal(answerFor(func('learn', { verdict: 'fixable' }), both, true).trial?.outcome, 'raises');
  assert.equal(answerFor({ ...split, name: 'learn_step_2' }, tried, true).trial, AGREES);
  assert.equal(answerFor({ ...split, name: 'another_loop' }, tried, false).trial, undefined);
  assert.equal(answerFor({ ...split, kind: 'fuse', name: 'steps' }, tried, true).trial, undefined);
});

test('only a real gain is green', () => {
  const said = (speedup: number, noise = false) => {
    const { headline, tone } = describe({
      trial: { ...AGREES, speedup, timings: [{ mode: 'graph', median: 2e-4, noise }] },
    });
    return `${tone}: ${headline}`;
  };
  assert.equal(said(5.14), 'good: The graph agrees and is 5.1× as fast');
  assert.equal(said(1.02, true), 'plain: The graph agrees, at about the same speed');
  assert.equal(said(0.5), 'warn: The graph agrees but is slower, at 0.50×');
});

test('a doubt comes first', () => {
  const { headline, tone, details } = doubted(describe({ trial: AGREES }), 'It is old');
  assert.deepEqual([headline, tone, details], ['It is old', 'warn', ['For what ran: The graph agrees.']]);
});

test('an export gives its errors and notes, and never rounds up to all', () => {
  const outputs = [{ name: 'y', max_error: 0.00123, rms_error: 0, agreement: 0.999999 }];
  const exported: ExportReport = {
    path: 'm',
    written: true,
    problems: [],
    files: [{ variant: 'int8', outputs }],
    notes: ['Trained?'],
  };
  assert.deepEqual(describe({ exported }).details, [
    '`y`, int8 against eager: largest error 1.2e-3, RMS error 0, 99.99% same top class.',
    'Trained?',
  ]);
  assert.equal(describe({ exported: { ...exported, values_compared: false } }).tone, 'warn');
  const kept = { ...exported, written: false, problems: [{ kind: 'exists', message: 'Pass --force.' }] };
  assert.deepEqual(describe({ exported: kept }).details, ['`m` exists, and was kept.']);
});

import { ICodeCellModel } from '@jupyterlab/cells';
import { NotebookPanel } from '@jupyterlab/notebook';
import { Signal } from '@lumino/signaling';

import { askForCall, askForExport, confirmReplace, confirmSideEffects } from './dialogs';
import { Bundle, runMagic } from './kernel';
import { ExportReport, FunctionReport, REPORT_TYPE, Report, Restructuring, Trial } from './report';
import { Result } from './result';
import { Snapshot, sameCode, takeSnapshot } from './snapshot';
import { cellList, errorMessage } from './text';

export const SIDE_EFFECTS_OPTION = '--allow-side-effects';

export type TrialKind = 'verify' | 'benchmark';
export type Subject = FunctionReport | Restructuring;

/** A trial or an export, from the click to its result. */
export interface Run {
  kind: TrialKind | 'export';
  phase: 'waiting' | 'running' | 'stopping' | 'done';
  call: string;
  abort: AbortController;
  cells: Snapshot;
  /** Why the kernel's code may not be the editor's. */
  caveat?: string;
  trial?: Trial;
  exported?: ExportReport;
  bundle?: Bundle;
  error?: string;
}

/** The latest run of each of a notebook's rows. */
export class Runs {
  readonly changed = new Signal<this, void>(this);

  private readonly runs = new Map<string, Run>();
  private readonly typedCalls = new Map<string, string>();

  constructor(private readonly panel: NotebookPanel) {
    panel.disposed.connect(() => this.runs.forEach(run => run.phase === 'waiting' && run.abort.abort()));
  }

  get(key: string): Run | undefined {
    return this.runs.get(key);
  }

  isOutdated(run: Run): boolean {
    return !sameCode(run.cells, takeSnapshot(this.panel));
  }

  /** Whether a trial has shown that the code, as it is now, behaves the same as a graph. */
  clears(run: Run): boolean {
    return run.trial?.outcome === 'agrees' && !!run.trial.values_compared && !run.caveat && !this.isOutdated(run);
  }

  stop(key: string): void {
    const run = this.runs.get(key);
    if (run && run.phase !== 'done') {
      run.phase = 'stopping';
      run.abort.abort();
      this.changed.emit();
    }
  }

  async trial(
    result: Result,
    subject: Subject,
    kind: TrialKind,
    { ask = false, sideEffects = false } = {},
  ): Promise<void> {
    if (sideEffects && !(await confirmSideEffects())) {
      return;
    }
    const options = `--${kind}${sideEffects ? ` ${SIDE_EFFECTS_OPTION}` : ''}`;
    if ('kind' in subject) {
      return this.start(result, subject, kind, subject.kind === 'fuse' ? `${options} --fuse` : options, '');
    }
    const key = result.keyOf(subject);
    let call = this.typedCalls.get(key) ?? subject.example_call;
    if (ask || !call) {
      call = await askForCall(subject.name, call);
      if (!call) {
        return;
      }
      this.typedCalls.set(key, call);
    }
    await this.start(result, subject, kind, options, call);
  }

  async export(result: Result, func: FunctionReport): Promise<void> {
    const key = result.keyOf(func);
    const choice = await askForExport(func.name, this.typedCalls.get(key) ?? func.example_call);
    if (!choice) {
      return;
    }
    const options = `--export ${quoted(choice.path)}${choice.quantize ? ` --quantize ${choice.quantize}` : ''}`;
    await this.start(result, func, 'export', options, choice.call);
    const exists = this.runs.get(key)?.exported?.problems.some(problem => problem.kind === 'exists');
    if (exists && (await confirmReplace(choice.path))) {
      await this.start(result, func, 'export', `${options} --force`, choice.call);
    }
  }

  private async start(result: Result, subject: Subject, kind: Run['kind'], options: string, call: string) {
    const key = result.keyOf(subject);
    const run: Run = { kind, phase: 'waiting', call, abort: new AbortController(), cells: takeSnapshot(this.panel) };
    this.runs.set(key, run);
    this.changed.emit();
    try {
      const { bundle, error } = await runMagic(
        this.panel.sessionContext,
        `${options} ${call}`,
        run.abort.signal,
        () => {
          Object.assign(run, { phase: 'running', cells: takeSnapshot(this.panel), caveat: caveat(result, subject) });
          this.changed.emit();
        },
      );
      const report = bundle?.[REPORT_TYPE] as Report | undefined;
      run.bundle = bundle ?? undefined;
      run.exported = report?.export;
      run.trial = trialOf(subject, report);
      if (!run.trial && !run.exported) {
        run.error = error ?? `The kernel tried nothing named \`${subject.name}\`. Run its cell, and check the call.`;
      }
    } catch (error) {
      run.error = errorMessage(error);
    }
    run.phase = 'done';
    if (run.abort.signal.aborted && !run.exported?.written) {
      this.runs.delete(key);
    }
    this.changed.emit();
  }
}

function trialOf(subject: Subject, report: Report | undefined): Trial | undefined {
  const candidates: Subject[] = ('kind' in subject ? report?.restructurings : report?.functions) ?? [];
  return candidates.findLast(({ name, trial }) => name === subject.name && trial)?.trial ?? undefined;
}

function caveat(result: Result, subject: Subject): string | undefined {
  const cells = [subject, ...('findings' in subject ? subject.findings : [])].map(place => result.cellOf(place));
  const edited = result.cells.filter(cell => cells.includes(cell) && (cell.model as ICodeCellModel).isDirty);
  const where = edited.length ? cellList(edited.map(cell => cell.number)) : '';
  return where ? `The kernel had an older version of ${where}, and that is what ran.` : undefined;
}

/** The magic unescapes quotes alone, so that Windows paths keep their backslashes. */
function quoted(text: string): string {
  return `"${text.replaceAll('"', '\\"')}"`;
}

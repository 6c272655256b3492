import { NotebookActions } from '@jupyterlab/notebook';
import { Signal } from '@lumino/signaling';

import { Analysis } from './analysis';
import { Notebook } from './cells';
import { ExportChoice, askForCall, askForExport, confirmReplace, confirmSideEffects } from './dialogs';
import { Bundle, onKernelLost, runMagic } from './kernel';
import { Answer, Subject, answerFor } from './outcomes';
import { FunctionReport, REPORT_TYPE, Report } from './report';
import { Result } from './result';
import { Snapshot, numbersOf, sameCode } from './snapshot';
import { cellList, errorMessage, quoted } from './text';

export const SIDE_EFFECTS_OPTION = '--allow-side-effects';
const PUT_BACK = 'the state was put back'; // in what the kernel says of an interrupted trial

export type TrialKind = 'verify' | 'benchmark';

/** A trial or an export, from the click to its result. */
export interface Run extends Answer {
  kind: TrialKind | 'export';
  phase: 'waiting' | 'running' | 'stopping' | 'done';
  call: string;
  abort: AbortController;
  cells: Snapshot;
  /** Ids of the cells that it used, and of which the kernel had another version. Null if the kernel could not tell. */
  older?: string[] | null;
  olderModules?: string[];
  /** What has happened since, beside edits to the notebook. */
  overtaken?: string;
  bundle?: Bundle;
}

/** The latest run of each of a notebook's rows. */
export class Runs {
  readonly changed = new Signal<this, void>(this);

  private readonly runs = new Map<string, Run>();
  private readonly typedCalls = new Map<string, string>();
  private readonly exports = new Map<string, ExportChoice>();

  constructor(
    private readonly notebook: Notebook,
    private readonly analysis: Analysis,
  ) {
    const { context } = notebook;
    context.disposed.connect(() => this.runs.forEach(run => run.phase === 'waiting' && run.abort.abort()));
    onKernelLost(context.sessionContext, () => this.overtake('The kernel has restarted since'));
    NotebookActions.executed.connect((_, { notebook, cell, success }) => {
      if (success && notebook.model === context.model) {
        this.overtake('The kernel had an older version when this ran', run => !!run.older?.includes(cell.model.id));
      }
    }, this);
    context.disposed.connect(() => Signal.clearData(this));
  }

  get(key: string): Run | undefined {
    return this.runs.get(key);
  }

  /** Why the result may not hold for the code in the editor. */
  doubt(run: Run): string | undefined {
    const { cells } = this.analysis;
    if (!run.trial && !run.exported?.written) {
      return undefined;
    }
    if (run.overtaken || !sameCode(run.cells, cells)) {
      return run.overtaken ?? 'The notebook has changed since';
    }
    if (!run.older) {
      return 'The kernel could not tell whether it has the code that you see';
    }
    const numbers = numbersOf(cells, run.older);
    const older = [...(numbers.length ? [cellList(numbers)] : []), ...(run.olderModules ?? [])];
    return older.length ? `The kernel has an older version of ${older.join(' and of ')}` : undefined;
  }

  /** Whether a trial has shown that the code, as it is now, behaves the same as a graph. */
  clears(run: Run): boolean {
    return run.trial?.outcome === 'agrees' && !!run.trial.values_compared && !run.standIn && !this.doubt(run);
  }

  /** The trials so far are about another state of things. An exported file stays what it is. */
  overtake(event: string, concerns = (run: Run) => !!run.trial): void {
    for (const run of [...this.runs.values()].filter(concerns)) {
      run.overtaken ??= event;
      this.changed.emit();
    }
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
    const fuse = 'kind' in subject && subject.kind === 'fuse';
    const options = [`--${kind}`, sideEffects && SIDE_EFFECTS_OPTION, fuse && '--fuse'].filter(Boolean).join(' ');
    const callee = result.calleeOf(subject);
    const call = callee ? await this.callOf(callee, result.keyOf(callee), ask) : '';
    if (call !== null) {
      await this.start(result, subject, kind, options, call);
    }
  }

  async export(result: Result, func: FunctionReport): Promise<void> {
    const key = result.keyOf(func);
    const call = this.typedCalls.get(key) ?? func.example_call ?? func.call_pattern;
    const path = `${/\w+(?=\()/.exec(func.call_pattern)?.[0]}_saved_model`;
    const choice = await askForExport(func.name, this.exports.get(key) ?? { call, path, quantize: '' });
    if (!choice) {
      return;
    }
    this.exports.set(key, choice);
    const options = `--export ${quoted(choice.path)}${choice.quantize ? ` --quantize ${choice.quantize}` : ''}`;
    await this.start(result, func, 'export', options, choice.call);
    const exists = this.runs.get(key)?.exported?.problems.some(problem => problem.kind === 'exists');
    if (exists && (await confirmReplace(choice.path))) {
      await this.start(result, func, 'export', `${options} --force`, choice.call);
    }
  }

  /** Null if the user cancels. */
  private async callOf(func: FunctionReport, key: string, ask: boolean): Promise<string | null> {
    const known = this.typedCalls.get(key) ?? func.example_call;
    if (known && !ask) {
      return known;
    }
    const call = await askForCall(func.name, known ?? func.call_pattern);
    if (call) {
      this.typedCalls.set(key, call);
    }
    return call;
  }

  private async start(result: Result, subject: Subject, kind: Run['kind'], options: string, call: string) {
    const key = result.keyOf(subject);
    const run: Run = { kind, phase: 'waiting', call, abort: new AbortController(), cells: this.analysis.cells };
    this.runs.set(key, run);
    this.changed.emit();
    const editor = () => {
      run.cells = this.analysis.cells;
      const index = run.cells.findIndex(({ id }) => id === result.cellOf(subject)?.id);
      return { cells: run.cells.map(cell => cell.source), index, name: result.calleeOf(subject)?.name ?? null, call };
    };
    const onStart = () => {
      run.phase = 'running';
      this.changed.emit();
    };
    try {
      const { sessionContext } = this.notebook.context;
      const magic = await runMagic(sessionContext, `${options} ${call}`, editor, run.abort.signal, onStart);
      Object.assign(run, answerFor(subject, magic.bundle?.[REPORT_TYPE] as Report | undefined, !!call));
      run.bundle = magic.bundle ?? undefined;
      run.older = magic.older && magic.older.cells.flatMap(index => run.cells[index]?.id ?? []);
      run.olderModules = magic.older?.modules;
      if (!run.trial && !run.exported) {
        run.error =
          magic.error ?? `The kernel tried nothing named \`${subject.name}\`. Run its cell, and check the call.`;
      }
    } catch (error) {
      run.error = errorMessage(error);
    }
    run.phase = 'done';
    if (run.abort.signal.aborted && !run.exported?.written && !run.error?.includes(PUT_BACK)) {
      this.runs.delete(key);
    }
    this.changed.emit();
  }
}

import { Diagnostic, linter, setDiagnostics } from '@codemirror/lint';
import { Extension, Text } from '@codemirror/state';
import { EditorView, ViewPlugin } from '@codemirror/view';
import { ICellModel } from '@jupyterlab/cells';
import { EditorExtensionRegistry, IEditorExtensionRegistry } from '@jupyterlab/codemirror';

import { Finding, FunctionReport } from './report';
import { Item, Result, repairOf } from './result';
import { messagePieces, utf16Length } from './text';
import { Session, Workspace } from './workspace';

/** A finding as the editor shows it: plain data, so that an unchanged one can be recognised. */
interface Mark {
  finding: Finding;
  severity: Diagnostic['severity'];
  actions: { name: string; key: string; action: 'apply' | 'preview' | 'silence' }[];
}

interface CellMarks {
  session: Session;
  source: string;
  marks: Mark[];
}

/** Marks are kept by cell model, because an off-screen cell gets its editor only when it is scrolled to. */
export class Underlines {
  private readonly cells = new WeakMap<ICellModel, CellMarks>();
  private readonly views = new WeakMap<ICellModel, Set<EditorView>>();
  private readonly painted = new WeakMap<EditorView, { doc: Text; marks: string }>();

  constructor(registry: IEditorExtensionRegistry) {
    registry.addExtension({
      name: 'tf-hybrid-nb:underlines',
      factory: ({ model }) => {
        const cell = model as ICellModel;
        return cell.type === 'code' ? EditorExtensionRegistry.createImmutableExtension(this.extension(cell)) : null;
      },
    });
  }

  follow(workspace: Workspace): void {
    workspace.sessionAdded.connect((_, session) => {
      let shown: Result | null = null;
      session.analysis.changed.connect(({ result }) => {
        if (result === shown) {
          return;
        }
        const marks = result && workspace.preferences.get('underlines') ? marksByCell(result) : undefined;
        (result ?? shown)?.cells.forEach(({ model, source }, index) => {
          this.cells.set(model, { session, source, marks: marks?.get(index) ?? [] });
          this.views.get(model)?.forEach(view => this.paint(model, view));
        });
        shown = result;
      });
    });
  }

  private extension(model: ICellModel): Extension {
    const tracker = ViewPlugin.define(view => {
      const views = this.views.get(model) ?? new Set();
      this.views.set(model, views.add(view));
      queueMicrotask(() => views.has(view) && this.paint(model, view)); // a view under construction takes no changes
      return { destroy: () => views.delete(view) };
    });
    return [linter(null), tracker];
  }

  private paint(model: ICellModel, view: EditorView): void {
    const cell = this.cells.get(model);
    // After further typing, CodeMirror moves the old marks along until the next result comes.
    if (!cell || (cell.marks.length && cell.source !== model.sharedModel.getSource())) {
      return;
    }
    const { doc } = view.state;
    const marks = JSON.stringify(cell.marks);
    const last = this.painted.get(view) ?? { doc, marks: '[]' };
    // Setting diagnostics closes an open hover.
    if (last.marks !== marks || (last.doc !== doc && cell.marks.length)) {
      this.painted.set(view, { doc, marks });
      const diagnostics = cell.marks.map(mark => diagnostic(mark, doc, cell.session));
      view.dispatch(setDiagnostics(view.state, diagnostics));
    }
  }
}

/** A helper's blocker is a finding of each function that reaches it. It is marked once, for the one that matters most. */
function marksByCell(result: Result): Map<number, Mark[]> {
  const weight = (func: FunctionReport) => (func.decorated ? 2 : func.suggested ? 1 : 0);
  const byCell = new Map<number, Mark[]>();
  const seen = new Set<string>();
  for (const func of [...result.report.functions].sort((a, b) => weight(b) - weight(a))) {
    for (const finding of func.findings.filter(each => each.shown !== false)) {
      const { index, rule, line, column } = finding;
      const identity = [index, rule, line, column].join();
      if (index !== undefined && !seen.has(identity)) {
        seen.add(identity);
        byCell.set(index, [...(byCell.get(index) ?? []), mark(result, func, finding)]);
      }
    }
  }
  for (const finding of result.report.slow_paths ?? []) {
    if (finding.index !== undefined) {
      byCell.set(finding.index, [...(byCell.get(finding.index) ?? []), mark(result, null, finding)]);
    }
  }
  return byCell;
}

function mark(result: Result, func: FunctionReport | null, finding: Finding): Mark {
  const offer = (item: Item, name?: string): Mark['actions'] => {
    const action = result.needsPreview(item) ? 'preview' : 'apply';
    return repairOf(item) ? [{ name: result.actionOn(item, name), key: result.keyOf(item), action }] : [];
  };
  const silence = { name: 'Silence', key: result.keyOf(finding), action: 'silence' } as const;
  const actions = [...offer(finding), ...(func ? offer(func, func.name) : []), silence];
  // Eager code is not wrong, so only a fault in an existing graph is an error.
  return { finding, actions, severity: finding.effect === 'unknown' ? 'hint' : func?.decorated ? 'error' : 'warning' };
}

function diagnostic({ finding, severity, actions }: Mark, doc: Text, { fixes }: Session): Diagnostic {
  const offset = (number: number, column: number) => {
    const line = doc.line(Math.min(number, doc.lines));
    return line.from + utf16Length(line.text, column - 1);
  };
  return {
    from: offset(finding.line, finding.column),
    to: offset(finding.end_line, finding.end_column),
    severity,
    markClass: 'tfh-underline',
    message: finding.message,
    renderMessage: () => hover(finding),
    actions: actions.map(({ name, key, action }) => ({
      name,
      apply: () =>
        void (action === 'silence'
          ? fixes.silence(key, { focus: true })
          : fixes.apply(key, { focus: true, preview: action === 'preview' })),
    })),
  };
}

function hover(finding: Finding): HTMLElement {
  const element = (tag: string, className: string, ...children: (Node | string)[]) => {
    const node = Object.assign(document.createElement(tag), { className });
    node.append(...children);
    return node;
  };
  const message = messagePieces(finding.message).map((piece, i) => (i % 2 ? element('code', '', piece) : piece));
  const chain = finding.via.length > 1 ? ` · reached through ${finding.via.join(' → ')}` : '';
  return element('div', 'tfh-hover', ...message, element('div', 'tfh-muted', finding.rule + chain));
}

/**
 * The renderer of the magics' report. Anyone may have written a saved output, so its HTML is always sanitised, and its
 * JSON only names functions: their edits come from analysing the notebook as it is now.
 */

import { NotebookPanel } from '@jupyterlab/notebook';
import { IRenderMime } from '@jupyterlab/rendermime';
import { ReactWidget, UseSignal } from '@jupyterlab/ui-components';
import { Cell, ICodeCellModel } from '@jupyterlab/cells';
import { Message } from '@lumino/messaging';
import * as React from 'react';

import { reveal } from './cells';
import { Subject } from './outcomes';
import { ApplyButton, Link } from './panel/parts';
import { REPORT_TYPE } from './report';
import { Result, repairOf } from './result';
import { Session, Workspace } from './workspace';

const PLACE_TITLE = /^(?:In \[(?<count>\d+)\]|cell (?<number>\d+)), line (?<line>\d+)/;

export function reportRenderer(workspace: Promise<Workspace>): IRenderMime.IRendererFactory {
  return {
    safe: true,
    mimeTypes: [REPORT_TYPE],
    defaultRank: 40, // ahead of text/html
    createRenderer: ({ sanitizer }) => new ReportOutput(workspace, sanitizer),
  };
}

class ReportOutput extends ReactWidget implements IRenderMime.IRenderer {
  private workspace?: Workspace;
  private data: IRenderMime.IMimeModel['data'] = {};
  private html = '';

  constructor(
    workspace: Promise<Workspace>,
    private readonly sanitizer: IRenderMime.ISanitizer,
  ) {
    super();
    this.addClass('tfh-output');
    void workspace.then(ready => {
      this.workspace = ready;
      this.update();
    });
  }

  renderModel({ data }: IRenderMime.IMimeModel): Promise<void> {
    const html = data['text/html'];
    this.data = data;
    this.html = typeof html === 'string' ? withPlaceLinks(this.sanitizer.sanitize(html)) : '';
    this.update();
    return Promise.resolve();
  }

  protected onAfterAttach(message: Message): void {
    super.onAfterAttach(message);
    this.update(); // only now can the output tell which notebook it is in
  }

  protected render(): React.JSX.Element {
    const text = this.data['text/plain'];
    const { workspace, home } = this;
    return (
      <>
        {this.html ? (
          <div
            className="jp-RenderedHTMLCommon"
            onClick={event => this.follow(event)}
            onKeyDown={event => event.key === 'Enter' && this.follow(event)}
            dangerouslySetInnerHTML={{ __html: this.html }}
          />
        ) : (
          <pre>{typeof text === 'string' ? text : ''}</pre>
        )}
        {workspace && home && (
          <UseSignal signal={home.session.analysis.changed}>
            {() => <Actions workspace={workspace} {...home} names={namesIn(this.data[REPORT_TYPE])} />}
          </UseSignal>
        )}
      </>
    );
  }

  /** The notebook and cell that show this output. There is none in a console. */
  private get home(): { session: Session; panel: NotebookPanel; cell: Cell } | undefined {
    const panel = this.workspace?.notebooks.find(panel => panel.node.contains(this.node));
    const cell = panel?.content.widgets.find(cell => cell.node.contains(this.node));
    return this.workspace && panel && cell && { session: this.workspace.sessionOf(panel), panel, cell };
  }

  private follow(event: React.SyntheticEvent): void {
    const link = (event.target as Element).closest<HTMLElement>('.tfh-place');
    const place = link && PLACE_TITLE.exec(link.title)?.groups;
    const { home } = this;
    if (place && home) {
      event.preventDefault(); // inside a <summary>, the click would also fold it
      const { panel } = home;
      const cells = panel.content.widgets;
      const ranAs = (cell: Cell) => (cell.model as ICodeCellModel).executionCount === Number(place.count);
      // Counts repeat after a restart. The nearest cell above the output is then the likeliest.
      const above = cells.slice(0, cells.indexOf(home.cell) + 1);
      const cell = place.number ? cells[Number(place.number) - 1] : (above.findLast(ranAs) ?? cells.find(ranAs));
      if (cell) {
        void reveal(panel, cell.model.id, { line: Number(place.line), column: 1 });
      } else {
        home.session.fixes.refuse(
          `No cell shows In [${place.count}] any more. Run the magic again for current places.`,
        );
      }
    }
  }
}

function Actions(props: { workspace: Workspace; session: Session; cell: Cell; names: string[] }) {
  const { workspace, session, cell, names } = props;
  const { result } = session.analysis;
  const subjects = result ? names.flatMap(name => liveSubject(result, name, cell) ?? []).filter(isOffered) : [];
  if (!result || !subjects.length) {
    return null;
  }
  return (
    <ul className="tfh-output-actions" aria-label="Fixes for the notebook as it is now">
      {subjects.map(subject => (
        <li key={result.keyOf(subject)}>
          <Link title="Go to it" onClick={() => void workspace.jump(session, result, subject)}>
            <code>{subject.name}</code>
          </Link>
          <ApplyButton context={{ workspace, session, result }} item={subject} inNotebook />
        </li>
      ))}
    </ul>
  );
}

/** Not what the report itself calls fine without a decorator. */
function isOffered(subject: Subject): boolean {
  return !!repairOf(subject) && ('kind' in subject || subject.suggested || subject.findings.length > 0);
}

/** Of several with one name, the one in the output's own cell, or else the last. */
function liveSubject(result: Result, name: string, cell: Cell): Subject | undefined {
  const named = [...result.report.restructurings, ...result.report.functions].filter(item => item.name === name);
  return named.findLast(item => result.cellOf(item)?.id === cell.model.id) ?? named.at(-1);
}

/** The names of what the saved report could convert. */
function namesIn(report: unknown): string[] {
  const field = (value: unknown, key: string) => (value as Record<string, unknown> | null | undefined)?.[key];
  const names = ['functions', 'restructurings']
    .flatMap(key => field(report, key))
    .filter(entry => field(entry, 'conversion') || field(entry, 'repair'))
    .map(entry => field(entry, 'name'));
  return [...new Set(names.filter(name => typeof name === 'string'))];
}

/** The sanitiser drops the attributes that make a place reachable from the keyboard. */
function withPlaceLinks(sanitised: string): string {
  const template = Object.assign(document.createElement('template'), { innerHTML: sanitised });
  for (const place of template.content.querySelectorAll<HTMLElement>('.tfh-place')) {
    if (PLACE_TITLE.test(place.title)) {
      Object.assign(place, { role: 'link', tabIndex: 0 });
      place.dataset.lmSuppressShortcuts = 'true'; // or the notebook takes Enter for itself
    }
  }
  return template.innerHTML;
}

/**
 * `%%hybridize --apply` asks the front end to replace its cell. JupyterLab does that whatever has been typed since, and
 * not at all if the cell has raised. So the request is taken out of the kernel's reply, and carried out here.
 */

import { ICodeCellModel } from '@jupyterlab/cells';
import { KernelMessage } from '@jupyterlab/services';

import { REPORT_TYPE } from './report';
import { errorMessage } from './text';
import { Session } from './workspace';

const APPLYING = /^\s*%%hybridize\b.*\s--apply\b/;
const APPLIED = 'Applied. Run the cell again to use the new code.'; // as in the magic's output
const EDITED = 'Nothing was applied: you edited the cell while it ran. Run it again.';

export function takeOverRewrites(session: Session): void {
  const { sessionContext } = session.notebook.context;
  const requests = new Map<string, { cellId: unknown; code: string }>();
  const watch = () =>
    sessionContext.session?.kernel?.anyMessage.connect((_, { msg }) => {
      if (msg.header.msg_type === 'execute_request') {
        const { code } = (msg as KernelMessage.IExecuteRequestMsg).content;
        if (APPLYING.test(code)) {
          requests.set(msg.header.msg_id, { cellId: msg.metadata.cellId, code });
        }
      } else if (KernelMessage.isExecuteReplyMsg(msg) && requests.has(msg.parent_header.msg_id)) {
        const request = requests.get(msg.parent_header.msg_id);
        requests.delete(msg.parent_header.msg_id);
        const { payload = [] } = msg.content as KernelMessage.IExecuteReply;
        const at = payload.findIndex(({ source, replace }) => source === 'set_next_input' && replace);
        const text = at < 0 ? null : payload.splice(at, 1)[0]?.text;
        if (request && typeof text === 'string') {
          rewrite(session, request, text);
        }
      }
    });
  sessionContext.kernelChanged.connect(watch);
  watch();
}

function rewrite({ analysis, fixes }: Session, { cellId, code }: { cellId: unknown; code: string }, text: string) {
  const cell = analysis.cells.find(({ id }) => id === cellId);
  try {
    if (cell?.source !== code) {
      throw new Error(EDITED);
    }
    fixes.replace(cell, text);
  } catch (error) {
    const { outputs } = (cell?.model as ICodeCellModel | undefined) ?? {};
    fixes.refuse(errorMessage(error));
    // The reply may overtake the output, which comes on another channel.
    const amend = () => void (outputs && retract(outputs, errorMessage(error)) && outputs.changed.disconnect(amend));
    outputs?.changed.connect(amend);
    amend();
  }
}

/** Returns whether the report was there. */
function retract(outputs: ICodeCellModel['outputs'], reason: string): boolean {
  const report = Array.from({ length: outputs.length }, (_, i) => outputs.get(i)).find(it => REPORT_TYPE in it.data);
  const said = Object.entries(report?.data ?? {}).flatMap(([type, value]) =>
    typeof value === 'string' && value.includes(APPLIED) ? [[type, value.replace(APPLIED, reason)] as const] : [],
  );
  if (report && said.length) {
    report.setData({ data: { ...report.data, ...Object.fromEntries(said) } });
  }
  return !!report;
}

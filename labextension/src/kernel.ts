/** Running `%hybridize` in the notebook's kernel, outside any cell and outside its history. */

import { ISessionContext } from '@jupyterlab/apputils';
import { Kernel, KernelMessage } from '@jupyterlab/services';

import { REPORT_TYPE } from './report';

export type Bundle = Record<string, unknown>;

export interface MagicRun {
  /** The last report that the magic displayed. */
  bundle: Bundle | null;
  error: string | null;
  /** Null if the kernel could not tell. */
  older: Older | null;
}

/** What the kernel has in another version: the editor's cells by index, and the user's modules. */
interface Older {
  cells: number[];
  modules: string[];
}

/** What `tf_hybrid_nb/magic/outdated.py` compares with the kernel's history. */
interface EditorCode {
  cells: string[];
  index: number;
  name: string | null;
  call: string;
}

export const NO_KERNEL = 'This notebook has no kernel. Start one and run the cells first.';

/** Call back whenever all that the kernel has run is gone. */
export function onKernelLost(session: ISessionContext, callback: () => void): void {
  session.kernelChanged.connect(() => callback());
  session.statusChanged.connect((_, status) => /starting|dead/.test(status) && callback());
}

export function runMagic(
  session: ISessionContext,
  line: string,
  editor: () => EditorCode,
  signal: AbortSignal,
  onStart: () => void,
): Promise<MagicRun> {
  const code = [
    'get_ipython().extension_manager.load_extension("tf_hybrid_nb")',
    `get_ipython().run_line_magic("hybridize", ${JSON.stringify(line)})`,
  ].join('\n');
  const request = () => {
    const question = JSON.stringify(JSON.stringify(editor()));
    const older = `__import__("tf_hybrid_nb.magic.outdated").magic.outdated.answer(get_ipython(), ${question})`;
    return { code, user_expressions: { older } };
  };
  return runInKernel(session, request, signal, onStart);
}

/**
 * Wait until the kernel is free, then make the request. Aborting interrupts the kernel only while it runs our request:
 * a training loop that we queue behind is never disturbed.
 */
export async function runInKernel(
  session: ISessionContext,
  request: () => KernelMessage.IExecuteRequestMsg['content'],
  signal: AbortSignal,
  onStart: () => void,
  onProgress?: (text: string) => void,
): Promise<MagicRun> {
  const kernel = await idleKernel(session, signal);
  // Unless it is silent, the magic takes the request for one of the user's cells, which may call all that it names.
  const options = { silent: true, store_history: false, allow_stdin: false, stop_on_error: false };
  const future = kernel.requestExecute({ ...request(), ...options });

  let bundle: Bundle | null = null;
  let complaint: string | null = null; // the magic reports its own faults without failing the cell
  let running = false;
  const interrupt = () => void (running && kernel.interrupt());
  signal.addEventListener('abort', interrupt);
  future.onIOPub = message => {
    if (KernelMessage.isStatusMsg(message)) {
      running = message.content.execution_state === 'busy';
      if (signal.aborted) {
        interrupt();
      } else if (running) {
        onStart();
      }
    } else if (KernelMessage.isDisplayDataMsg(message) || KernelMessage.isUpdateDisplayDataMsg(message)) {
      const { data } = message.content;
      if (REPORT_TYPE in data) {
        bundle = data;
      } else if (typeof data['text/plain'] === 'string') {
        onProgress?.(data['text/plain']);
      }
    } else if (KernelMessage.isStreamMsg(message) && message.content.name === 'stderr') {
      complaint = message.content.text.split('\n').find(text => text.startsWith('hybridize ')) ?? complaint;
    }
  };
  try {
    const { content } = await future.done;
    return { bundle, error: failure(content) ?? complaint, older: olderIn(content) };
  } catch {
    throw new Error('The kernel stopped or restarted before it had finished.');
  } finally {
    signal.removeEventListener('abort', interrupt);
  }
}

function olderIn(reply: KernelMessage.IExecuteReplyMsg['content']): Older | null {
  type Values = { older?: { data?: { 'application/json'?: Older } } };
  const values: Values = reply.status === 'ok' ? reply.user_expressions : {};
  return values.older?.data?.['application/json'] ?? null;
}

function failure(reply: KernelMessage.IExecuteReplyMsg['content']): string | null {
  if (reply.status === 'ok') {
    return null;
  }
  if (reply.status !== 'error') {
    return 'The kernel dropped the request because a cell before it failed.';
  }
  if (reply.ename === 'ModuleNotFoundError' && reply.evalue.includes("'tf_hybrid_nb'")) {
    return "This kernel's environment lacks `tf-hybrid-nb`. Install it there too, or choose another kernel.";
  }
  return ['UsageError', 'Interrupted'].includes(reply.ename) ? reply.evalue : `${reply.ename}: ${reply.evalue}`;
}

async function idleKernel(session: ISessionContext, signal: AbortSignal): Promise<Kernel.IKernelConnection> {
  for (;;) {
    signal.throwIfAborted();
    const kernel = session.session?.kernel;
    if (kernel?.status === 'dead') {
      throw new Error('The kernel has died. Restart it and run the cells again.');
    }
    if (kernel?.connectionStatus === 'disconnected') {
      throw new Error('The connection to the kernel is lost. Use Kernel › Reconnect to Kernel.');
    }
    if (session.isDisposed || (!kernel && session.kernelDisplayStatus !== 'initializing')) {
      throw new Error(NO_KERNEL);
    }
    if (kernel?.status === 'idle') {
      return kernel;
    }
    await new Promise(resolve => window.setTimeout(resolve, 200));
  }
}

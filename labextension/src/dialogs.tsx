import { Dialog, InputDialog, ReactWidget, showErrorMessage } from '@jupyterlab/apputils';
import { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { Panel, Widget } from '@lumino/widgets';
import * as React from 'react';

import { RepairPreview } from './preview';
import { Repair } from './report';
import { Snapshot } from './snapshot';
import { errorMessage } from './text';

/** It opens under the pointer, where the second half of a double click must not answer it. */
class Question extends Dialog<unknown> {
  handleEvent(event: Event): void {
    if (!(event instanceof MouseEvent && event.type === 'click' && event.detail > 1)) {
      super.handleEvent(event);
    }
  }
}

async function ask(options: Partial<Dialog.IOptions<unknown>>): Promise<boolean> {
  return (await new Question(options).launch()).button.accept;
}

/** A dialog whose body is a React widget takes the focus only once the browser is idle. */
function bodyOf(content: React.JSX.Element): Widget {
  const body = new Panel();
  body.addClass('tfh-dialog');
  body.addWidget(ReactWidget.create(content));
  return body;
}

export function confirmRepair(repair: Repair, cells: Snapshot): Promise<boolean> {
  const unsafe = repair.safety === 'unsafe';
  return ask({
    title: unsafe ? 'Apply an unsafe fix?' : 'Apply this fix?',
    body: bodyOf(<RepairPreview repair={repair} cells={cells} />),
    buttons: [Dialog.cancelButton(), (unsafe ? Dialog.warnButton : Dialog.okButton)({ label: 'Apply' })],
    defaultButton: unsafe ? 0 : 1,
  });
}

export function confirmRun(cost: string): Promise<boolean> {
  return warn('Run these cells again?', cost, 'Run');
}

export function confirmReplace(path: string): Promise<boolean> {
  const body = `${path} exists. It is replaced only if the new export passes validation.`;
  return warn('Replace the existing export?', body, 'Replace');
}

export function confirmSideEffects(): Promise<boolean> {
  const body = 'A trial calls the code many times. What it cannot put back, such as a written file, happens each time.';
  return warn('Run with side effects?', body, 'Run');
}

export async function confirmMeasuring(kind: 'profile' | 'optimize'): Promise<{ unsafe: boolean } | null> {
  const optimizes = kind === 'optimize';
  const { button, isChecked } = await new Question({
    title: optimizes ? 'Speed up this notebook?' : 'Profile this notebook?',
    body:
      `This runs every cell${optimizes ? ' several times' : ''}, downloads and file writes included, outside your ` +
      'kernel. Long loops are cut short, and what the cells write goes to a scratch folder.',
    checkbox: optimizes ? { label: 'Also try XLA and unsafe fixes' } : undefined,
    buttons: [Dialog.cancelButton(), Dialog.okButton({ label: 'Run' })],
  }).launch();
  return button.accept ? { unsafe: !!isChecked } : null;
}

function warn(title: string, body: string, label: string): Promise<boolean> {
  return ask({ title, body, buttons: [Dialog.cancelButton(), Dialog.warnButton({ label })], defaultButton: 0 });
}

export async function askForCall(name: string, call: string): Promise<string | null> {
  const { value } = await InputDialog.getText({
    title: `How is ${name} called?`,
    label: "A call on the kernel's own variables:",
    text: call,
    okLabel: 'Run',
  });
  return value?.trim() || null;
}

export interface ExportChoice {
  call: string;
  path: string;
  quantize: string;
}

export async function askForExport(name: string, initial: ExportChoice): Promise<ExportChoice | null> {
  let choice = initial;
  const accepted = await ask({
    title: `Export ${name}`,
    body: bodyOf(<ExportForm initial={initial} onChange={changed => (choice = changed)} />),
    buttons: [Dialog.cancelButton(), Dialog.okButton({ label: 'Export' })],
  });
  const { call, path, quantize } = choice;
  return accepted ? { call: call.trim(), path: path.trim(), quantize: isLite(choice) ? quantize : '' } : null;
}

function isLite({ path }: ExportChoice): boolean {
  return /\.tflite$/i.test(path.trim());
}

function ExportForm({ initial, onChange }: { initial: ExportChoice; onChange: (choice: ExportChoice) => void }) {
  const [choice, setChoice] = React.useState(initial);
  const field = (key: keyof ExportChoice) => ({
    className: 'jp-mod-styled',
    value: choice[key],
    onChange: (event: React.ChangeEvent<HTMLInputElement | HTMLSelectElement>) => {
      const changed = { ...choice, [key]: event.target.value };
      setChoice(changed);
      onChange(changed);
    },
  });
  return (
    <div className="tfh-form">
      <label>
        Path
        <input {...field('path')} required autoFocus />
        <span className="tfh-muted">From the kernel's folder. End it in .tflite for TFLite.</span>
      </label>
      <label>
        Call
        <input {...field('call')} required />
        <span className="tfh-muted">Gives the signature, and the values on which the file is validated.</span>
      </label>
      <label>
        Quantisation (TFLite)
        <select {...field('quantize')} disabled={!isLite(choice)}>
          <option value="">none</option>
          <option>dynamic</option>
          <option>float16</option>
          <option>int8</option>
        </select>
      </label>
    </div>
  );
}

/** Show the first of `data`'s types that can be shown safely. */
export async function showUntrusted(title: string, data: Record<string, string>, rendermime: IRenderMimeRegistry) {
  const body = rendermime.createRenderer(rendermime.preferredMimeType(data, 'ensure') ?? 'text/plain');
  await body.renderModel(rendermime.createModel({ data, trusted: false }));
  body.addClass('tfh-document');
  await ask({ title, body, buttons: [Dialog.okButton({ label: 'Close' })] });
}

export async function showManual(rule: string, manual: Promise<string>, rendermime: IRenderMimeRegistry) {
  try {
    await showUntrusted('About this rule', { 'text/markdown': await manual }, rendermime);
  } catch (error) {
    await showErrorMessage(`Cannot explain ${rule}`, errorMessage(error));
  }
}

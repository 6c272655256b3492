import { JupyterFrontEnd } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { CommandRegistry } from '@lumino/commands';

import { graphIcon } from './icon';
import { PANEL_ID } from './panel/widget';
import { Session, Workspace } from './workspace';

export const OPEN_COMMAND = 'tf-hybrid-nb:open';

export function addCommands(app: JupyterFrontEnd, workspace: Workspace, palette: ICommandPalette | null): void {
  const onNotebook = (
    label: string,
    action: (session: Session) => unknown,
    enabled?: (session: Session) => boolean,
  ) => ({
    label,
    isEnabled: () => !!workspace.active && (enabled?.(workspace.active) ?? true),
    execute: () => workspace.active && action(workspace.active),
  });
  const toggle = (label: string, key: 'underlines' | 'analyseWhileTyping') => ({
    label,
    isToggled: () => workspace.preferences.get(key),
    execute: () => workspace.preferences.toggle(key),
  });
  const commands: Record<string, CommandRegistry.ICommandOptions> = {
    [OPEN_COMMAND]: {
      label: args => (args.toolbar ? '' : 'Show TensorFlow Graphs Panel'),
      caption: 'Show which functions can become TensorFlow graphs',
      icon: args => (args.toolbar ? graphIcon : undefined),
      execute: () => {
        const open = () => app.shell.activateById(PANEL_ID);
        open();
        // Once the command has run, the palette closes and gives the focus back to the notebook.
        requestAnimationFrame(() => window.setTimeout(open));
      },
    },
    'tf-hybrid-nb:analyse': onNotebook('Analyse Notebook for Graphs', ({ analysis }) => analysis.refresh()),
    'tf-hybrid-nb:apply-safe': onNotebook('Apply All Safe Graph Fixes', ({ fixes }) => fixes.applyEverythingSafe()),
    'tf-hybrid-nb:profile': onNotebook('Profile Notebook…', ({ speed }) => speed.start('profile')),
    'tf-hybrid-nb:speed-up': onNotebook('Speed Up Notebook…', ({ speed }) => speed.start('optimize')),
    'tf-hybrid-nb:undo': onNotebook(
      'Undo Last Graph Fix in All Its Cells',
      ({ fixes }) => fixes.undo(),
      ({ fixes }) => fixes.canUndo,
    ),
    'tf-hybrid-nb:toggle-underlines': toggle('Underline Graph Blockers', 'underlines'),
    'tf-hybrid-nb:toggle-typing': toggle('Analyse for Graphs While Typing', 'analyseWhileTyping'),
  };
  for (const [command, options] of Object.entries(commands)) {
    app.commands.addCommand(command, options);
    palette?.addItem({ command, category: 'TensorFlow Graphs' });
  }
}

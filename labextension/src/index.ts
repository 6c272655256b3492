import { ILayoutRestorer, JupyterFrontEnd, JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { IEditorExtensionRegistry } from '@jupyterlab/codemirror';
import { INotebookTracker } from '@jupyterlab/notebook';
import { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { ISettingRegistry } from '@jupyterlab/settingregistry';
import { IStatusBar } from '@jupyterlab/statusbar';

import { OPEN_COMMAND, addCommands } from './commands';
import { reportRenderer } from './output';
import { GraphPanel } from './panel/widget';
import { Preferences } from './preferences';
import { takeOverRewrites } from './rewrites';
import { addStatusCount, notifyWhileHidden } from './status';
import { Underlines } from './underlines';
import { Workspace } from './workspace';

const plugin: JupyterFrontEndPlugin<void> = {
  id: 'tf-hybrid-nb:plugin',
  description: 'Shows which functions in a notebook can become TensorFlow graphs, and repairs them.',
  autoStart: true,
  requires: [INotebookTracker, IEditorExtensionRegistry, IRenderMimeRegistry, ISettingRegistry],
  optional: [ICommandPalette, IStatusBar, ILayoutRestorer],
  activate: async (
    app: JupyterFrontEnd,
    notebooks: INotebookTracker,
    editorExtensions: IEditorExtensionRegistry,
    rendermime: IRenderMimeRegistry,
    settings: ISettingRegistry,
    palette: ICommandPalette | null,
    statusBar: IStatusBar | null,
    restorer: ILayoutRestorer | null,
  ) => {
    // A notebook takes its editor extensions and renderers when it opens, so these two cannot wait for the settings.
    const loading = settings
      .load(plugin.id)
      .then(loaded => new Workspace(app, notebooks, rendermime, new Preferences(loaded)));
    const underlines = new Underlines(editorExtensions);
    rendermime.addFactory(reportRenderer(loading));

    const workspace = await loading;
    const panel = new GraphPanel(workspace);
    underlines.follow(workspace);
    notifyWhileHidden(workspace, panel);
    workspace.sessionAdded.connect((_, session) => takeOverRewrites(session));
    addCommands(app, workspace, palette);
    app.shell.add(panel, 'right', { rank: 500 });
    restorer?.add(panel, panel.id);
    if (statusBar) {
      addStatusCount(statusBar, workspace, () => void app.commands.execute(OPEN_COMMAND));
    }
    if (notebooks.currentWidget) {
      workspace.sessionOf(notebooks.currentWidget);
    }
  },
};

export default plugin;

import { ISettingRegistry } from '@jupyterlab/settingregistry';
import { Signal } from '@lumino/signaling';

interface Values {
  underlines: boolean;
  analyseWhileTyping: boolean;
  fuse: boolean;
  ignore: string[];
}

/** The user's settings, typed as `schema/plugin.json` declares them. */
export class Preferences {
  readonly changed = new Signal<this, void>(this);

  constructor(private readonly settings: ISettingRegistry.ISettings) {
    settings.changed.connect(() => this.changed.emit());
  }

  get<K extends keyof Values>(key: K): Values[K] {
    return this.settings.composite[key] as Values[K];
  }

  toggle(key: 'underlines' | 'analyseWhileTyping'): Promise<void> {
    return this.settings.set(key, !this.get(key));
  }
}

// The part of ONLYOFFICE's plugin API that Toolcell uses. The editor's `plugins.js` defines it in each plugin frame.

interface PluginWindow {
  readonly id: string;
  show(variation: object): void;
  close(): void;
  command(name: string, data: unknown): void;
  attachEvent(name: string, listener: () => void): void;
}

export interface AscGlobal {
  scope: object;
  PluginWindow: new () => PluginWindow;
  readonly plugin: {
    readonly info: { readonly editorType: string; readonly lang?: string };
    init(): void;
    button(index: number, windowId?: string): void;
    callCommand(command: object, close: false, recalculate: true, done: (result: never) => void): void;
    executeMethod(name: string, args: unknown[], done?: () => void): void;
    /** To every other plugin that listens for `name`. Absent until the plugin has started. */
    sendEvent(name: string, data: unknown): void;
    attachEditorEvent(name: string, listener: (data: never) => void): void;
    /** These two are for a plugin's windows. */
    attachEvent(name: string, listener: (data: never) => void): void;
    sendToPlugin(name: string): void;
  };
}

import { app, Menu, shell, type BrowserWindow, type MenuItemConstructorOptions } from "electron";
import { MENU_ACTIONS, type MenuAction } from "../core/menu-actions";
import type { Inspector } from "../engine/inspector/inspector";
import { homeFolder } from "../engine/paths";
import { CHANNELS } from "./channels";
import { chooseAndOpenFile } from "./dialogs";

const separator = { type: "separator" } as const;

export function installMenu(inspector: Inspector, window: BrowserWindow): void {
  const item = (action: MenuAction): MenuItemConstructorOptions => ({
    id: action,
    label: MENU_ACTIONS[action].label,
    accelerator: `CmdOrCtrl+${MENU_ACTIONS[action].key}`,
    // The page handles the keys, as it must in a browser.
    registerAccelerator: false,
    click: () => window.webContents.send(CHANNELS.menu, action),
  });
  const mac = process.platform === "darwin";

  const template: MenuItemConstructorOptions[] = [
    ...(mac ? [{ role: "appMenu" } as const] : []),
    {
      label: "&File",
      submenu: [
        // A page may open a file chooser only on its own key press or click.
        { ...item("open"), click: () => void chooseAndOpenFile(inspector, window) },
        item("export"),
        separator,
        item("settings"),
        { label: "Show Data Folder", click: () => void shell.openPath(homeFolder()) },
        separator,
        { role: mac ? "close" : "quit" },
      ],
    },
    { role: "editMenu" },
    {
      label: "&Capture",
      submenu: [item("toggle-capture"), item("toggle-pause"), item("clear"), separator, item("run-demo")],
    },
    {
      label: "&View",
      submenu: [
        item("show-timeline"),
        item("show-requests"),
        item("show-findings"),
        item("show-audit"),
        item("show-sessions"),
        separator,
        item("find"),
        item("next-violation"),
        item("previous-violation"),
        separator,
        { role: "resetZoom" },
        { role: "zoomIn" },
        { role: "zoomOut" },
        { role: "togglefullscreen" },
        separator,
        { role: "reload" },
        { role: "toggleDevTools" },
      ],
    },
    { role: "windowMenu" },
    { role: "help", submenu: [item("shortcuts"), { role: "about" }] },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
  // On Linux the panel has no defaults.
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() });
}

/** The right-click menu of fields and selected text, which Electron does not supply. */
export function installTextMenu(window: BrowserWindow): void {
  window.webContents.on("context-menu", (_event, { isEditable, selectionText }) => {
    if (!isEditable && selectionText === "") return;
    const roles = isEditable ? (["cut", "copy", "paste", "selectAll"] as const) : (["copy"] as const);
    Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
}

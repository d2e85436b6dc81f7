/** The package's own types would bring the DOM's into the daemon. */
declare module '@xterm/addon-unicode11/lib/addon-unicode11.mjs' {
  export const Unicode11Addon: new () => import('@xterm/headless').ITerminalAddon;
}

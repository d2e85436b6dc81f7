import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal as Xterm } from '@xterm/xterm';
import { SCROLLBACK } from '../../src/protocol/terminals.ts';
import '@xterm/xterm/css/xterm.css';

/** Dark in both themes, since programs choose their colours for that. */
const THEME = {
  background: '#0d0f14',
  foreground: '#e6e9f2',
  cursor: '#a5b1ff',
  selectionBackground: '#4f62ee66',
  red: '#f07178',
  green: '#72dc9b',
  yellow: '#ffcf7a',
  blue: '#7a9bff',
  magenta: '#d49cf5',
  cyan: '#6fd6e0',
  brightBlack: '#7d8598',
};

// xterm.js writes style attributes and <style> elements, which the page's CSP refuses. Both are turned into the same
// changes through the CSSOM, so that the policy can stay as it is.
HTMLSpanElement.prototype.setAttribute = function (name: string, value: string): void {
  if (name === 'style') this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
};

export function openEmulator(parent: HTMLElement, fontSize: number, still: boolean): { xterm: Xterm; close(): void } {
  const sheets: CSSStyleSheet[] = [];
  const create = document.createElement.bind(document);
  function createElement(tag: string): HTMLElement {
    if (tag !== 'style') return create(tag);
    const sheet = new CSSStyleSheet();
    sheets.push(sheet);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    return Object.defineProperty(create('template'), 'textContent', { set: (css: string) => sheet.replaceSync(css) });
  }
  const xterm = new Xterm({
    allowProposedApi: true,
    disableStdin: still,
    fontFamily: getComputedStyle(parent).getPropertyValue('--mono'),
    fontSize,
    logLevel: 'off',
    scrollback: SCROLLBACK,
    theme: THEME,
  });
  xterm.loadAddon(new Unicode11Addon());
  xterm.unicode.activeVersion = '11';
  // It makes all of its <style> elements while opening.
  Object.assign(document, { createElement });
  try {
    xterm.open(parent);
  } finally {
    Reflect.deleteProperty(document, 'createElement');
  }
  return {
    xterm,
    close() {
      xterm.dispose();
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !sheets.includes(sheet));
    },
  };
}

/** The screen and its scrollback as text, with wrapped lines joined. */
export function linesOf({ buffer: { active } }: Xterm): string[] {
  const lines: string[] = [];
  for (let y = 0; y < active.length; y++) {
    const row = active.getLine(y);
    lines.push((row?.isWrapped ? (lines.pop() ?? '') : '') + row?.translateToString(true));
  }
  return lines.slice(0, lines.findLastIndex((line) => line.trim()) + 1).map((line) => line.trimEnd());
}

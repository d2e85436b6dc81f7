import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Held } from './keys.ts';
import type { LiveTerminal } from './live-terminal.ts';

const ARROWS = [
  ['←', 'Left', 'D'],
  ['↓', 'Down', 'B'],
  ['↑', 'Up', 'A'],
  ['→', 'Right', 'C'],
] as const;
const PUNCTUATION = [...'|/-~_`\\*&$#<>[]{}'];
const REPEAT = { afterMs: 400, everyMs: 60 } as const;

interface Props {
  label: string;
  name?: string;
  pressed?: boolean;
  repeats?: boolean;
  onPress(): unknown;
}

/** A tap on it leaves the focus, and so the keyboard, where it is. */
function Key({ label, name, pressed, repeats, onPress }: Props): VNode {
  const hold = useRef({ timer: 0, repeated: false }).current;
  const release = (): void => clearTimeout(hold.timer);
  function repeat(): void {
    hold.repeated = true;
    hold.timer = setTimeout(repeat, REPEAT.everyMs);
    onPress();
  }
  function down(): void {
    release();
    hold.repeated = false;
    if (repeats) hold.timer = setTimeout(repeat, REPEAT.afterMs);
  }
  useEffect(() => release, []);
  return (
    <button
      type="button"
      aria-label={name}
      aria-pressed={pressed}
      onMouseDown={(event) => event.preventDefault()}
      onContextMenu={(event) => event.preventDefault()}
      onPointerDown={down}
      onPointerUp={release}
      onPointerLeave={release}
      onPointerCancel={release}
      onClick={({ detail }) => (detail && hold.repeated) || onPress()}
    >
      {label}
    </button>
  );
}

export function KeyRow({ live, onCopy, onPaste }: { live: LiveTerminal; onCopy(): void; onPaste(): void }): VNode {
  const key = (label: string, data: string, name?: string): VNode => (
    <Key key={label} label={label} name={name} onPress={() => live.type(data)} />
  );
  const cursor = (letter: string): void =>
    live.type(`\x1b${live.xterm.modes.applicationCursorKeysMode ? 'O' : '['}${letter}`);
  const sticky = (label: string, which: keyof Held): VNode => {
    const pressed = Boolean(live.held.value[which]);
    const toggle = (): void => {
      live.held.value = { ...live.held.value, [which]: !pressed };
      live.xterm.focus();
    };
    return <Key label={label} pressed={pressed} onPress={toggle} />;
  };
  return (
    <fieldset class="key-rows" aria-label="Keys">
      <div>
        <Key label="Copy" onPress={onCopy} />
        <Key label="Paste" onPress={onPaste} />
        {key('^C', '\x03', 'Ctrl-C')}
        {key('⇧Tab', '\x1b[Z', 'Shift-Tab')}
        {PUNCTUATION.map((mark) => key(mark, mark))}
        <Key label="Home" onPress={() => cursor('H')} />
        <Key label="End" onPress={() => cursor('F')} />
        {key('PgUp', '\x1b[5~')}
        {key('PgDn', '\x1b[6~')}
      </div>
      <div>
        {key('Esc', '\x1b')}
        {key('Tab', '\t')}
        {sticky('Ctrl', 'ctrl')}
        {sticky('Alt', 'alt')}
        {ARROWS.map(([label, name, letter]) => (
          <Key key={name} label={label} name={name} repeats onPress={() => cursor(letter)} />
        ))}
        {key('↵', '\r', 'Enter')}
      </div>
    </fieldset>
  );
}

import { effect, type Signal, signal } from '@preact/signals';

/** A signal that this browser remembers. While it equals `initial` it takes up no room. */
export function stored<Value>(key: string, initial: Value): Signal<Value> {
  const parse = (text: string | null): Value => (text ? JSON.parse(text) : initial);
  const value = signal(parse(localStorage.getItem(key)));
  effect(() => {
    const text = JSON.stringify(value.value);
    try {
      if (text === JSON.stringify(initial)) localStorage.removeItem(key);
      else localStorage.setItem(key, text);
    } catch {} // With storage full, it lasts as long as the page.
  });
  addEventListener('storage', (event) => {
    if (event.key === key) value.value = parse(event.newValue);
  });
  return value;
}

import { useEffect } from 'preact/hooks';

/** Phones lay their keyboard over the page. This tells the style sheet how much is covered, below and above. */
export function useKeyboardRoom(): void {
  useEffect(() => {
    const { style } = document.documentElement;
    const view = window.visualViewport;
    if (!view) return;
    const set = (above: number, below: number): void => {
      style.setProperty('--covered-above', `${above}px`);
      style.setProperty('--covered-below', `${below}px`);
    };
    const measure = (): void =>
      view.scale > 1.01 ? set(0, 0) : set(view.offsetTop, document.documentElement.clientHeight - view.height);
    const events = ['resize', 'scroll'];
    for (const name of events) view.addEventListener(name, measure);
    return () => {
      for (const name of events) view.removeEventListener(name, measure);
      set(0, 0);
    };
  }, []);
}

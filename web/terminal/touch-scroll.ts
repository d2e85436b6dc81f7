import type { Terminal as Xterm } from '@xterm/xterm';

const SLOWING = 0.95;

/** xterm.js does not scroll by touch. A drag moves through a screen that is too tall, then through the scrollback. */
export function scrollByTouch(frame: HTMLElement, xterm: Xterm, rowHeight: () => number): void {
  let last = { x: 0, y: 0, at: 0 };
  let [speed, rest, coasting] = [0, 0, 0];

  function move(pixels: number): void {
    const { type, viewportY, baseY } = xterm.buffer.active;
    const before = frame.scrollTop;
    if (pixels < 0 || viewportY === baseY) frame.scrollTop += pixels;
    if (frame.scrollTop !== before) return;
    const rows = Math.trunc((rest + pixels) / rowHeight());
    rest += pixels - rows * rowHeight();
    if (type === 'normal' && xterm.modes.mouseTrackingMode === 'none') return void xterm.scrollLines(rows);
    // A full-screen program scrolls itself, and xterm.js knows how it wants to be told.
    const wheel = { deltaY: Math.sign(rows), deltaMode: WheelEvent.DOM_DELTA_LINE, clientX: last.x, clientY: last.y };
    for (let row = 0; row < Math.abs(rows); row++) xterm.element?.dispatchEvent(new WheelEvent('wheel', wheel));
  }
  function coast(): void {
    speed *= SLOWING;
    if (Math.abs(speed) < 0.05 || !frame.isConnected || xterm.buffer.active.type !== 'normal') return;
    move(speed * 16);
    coasting = requestAnimationFrame(coast);
  }
  function follow({ type, touches: [touch, second], timeStamp: at }: TouchEvent): void {
    cancelAnimationFrame(coasting);
    if (!touch || second) return;
    const pixels = type === 'touchstart' ? 0 : last.y - touch.clientY;
    speed = pixels / Math.max(at - last.at, 8);
    last = { x: touch.clientX, y: touch.clientY, at };
    move(pixels);
  }
  frame.addEventListener('touchstart', follow, { passive: true });
  frame.addEventListener('touchmove', follow, { passive: true });
  frame.addEventListener('touchend', ({ timeStamp }) => timeStamp - last.at < 80 && coast());
}

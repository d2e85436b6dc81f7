/** How close to the end counts as being there, in pixels. */
const AT_END = 24;

/**
 * Keeps a scroller at its end, or else keeps the row being read still while others come, go and change size.
 * Browsers' own scroll anchoring is turned off for it, since iOS has none.
 */
export class ReadingPlace {
  following = true;
  readonly #box: HTMLElement;
  #top = 0;
  #height = 0;
  #anchor?: { row: HTMLElement; offset: number };

  constructor(box: HTMLElement) {
    this.#box = box;
  }

  get above(): number {
    return this.#box.scrollTop;
  }

  get below(): number {
    return this.#box.scrollHeight - this.#box.clientHeight - this.#box.scrollTop;
  }

  get atEnd(): boolean {
    return this.below < AT_END;
  }

  /** Call after any scroll or change of layout. `lastDrawn` tells whether the newest row is among those drawn. */
  keep(lastDrawn: boolean): void {
    // A scroller that grows, as when a card leaves the dock, also moves by itself.
    const moved = this.#box.clientHeight === this.#height ? this.above - this.#top : 0;
    // When content shrinks the browser pulls the scroller back, which is not the reader's doing.
    const pulled = moved < 0 && this.below < 1;
    if (moved < 0 && !this.atEnd) this.following = false;
    const { row, offset = 0 } = this.#anchor ?? {};
    const shift = row?.isConnected ? row.offsetTop - offset : 0;
    if (this.following) {
      // Setting it needlessly would cut short a drag or a bounce.
      if (this.below >= 1 && moved >= 0) this.#box.scrollTop = this.#box.scrollHeight;
    } else if (shift) this.#box.scrollTop = (pulled ? this.#top : this.above) + shift;
    if (moved > 0 && this.atEnd && lastDrawn) this.following = true;
    this.#note();
  }

  /** Brings a row that was just opened into view, and stays with it. */
  reveal(row: Element): void {
    row.scrollIntoView({ block: 'nearest' });
    this.#note();
  }

  toEnd(): void {
    this.following = true;
    this.#box.scrollTop = this.#box.scrollHeight;
    this.#note();
  }

  #note(): void {
    this.#top = this.above;
    this.#height = this.#box.clientHeight;
    const rows = [...this.#box.querySelectorAll<HTMLElement>('.entry')];
    const row = rows.find(({ offsetTop, offsetHeight }) => offsetTop + offsetHeight > this.#top);
    this.#anchor = row && { row, offset: row.offsetTop };
  }
}

/**
 * The first row that a tile of `room` rows should show, where the rows at the cursor say next to nothing.
 * An agent keeps its prompt at the foot of a tall screen, far below a short conversation.
 */
export function fullerView(filled: boolean[], cursor: number, room: number): number | undefined {
  const count = (top: number): number => filled.slice(top, top + room).filter(Boolean).length;
  const atCursor = Math.max(0, cursor + 3 - room);
  if (count(atCursor) >= room / 4) return undefined;
  let best = atCursor;
  for (let top = atCursor - 1; top >= 0; top--) if (count(top) > count(best)) best = top;
  return best === atCursor ? undefined : best;
}

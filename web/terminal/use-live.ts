import type { RefObject } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { LiveTerminal, shrink, textSize } from './live-terminal.ts';

/** Runs a terminal in the element that is given `frame`, for as long as the component is shown. */
export function useLive(id: string, tile: boolean): { frame: RefObject<HTMLDivElement | null>; live?: LiveTerminal } {
  const frame = useRef<HTMLDivElement>(null);
  const [live, setLive] = useState<LiveTerminal>();
  useEffect(() => {
    if (!frame.current) return;
    const opened = new LiveTerminal(id, frame.current, tile);
    setLive(opened);
    return () => opened.close();
  }, [id]);
  useEffect(() => live?.layOut(), [textSize.value, shrink.value]);
  return { frame, live };
}

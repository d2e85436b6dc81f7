import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

interface Props {
  /** Draws it from the start. */
  eager: boolean;
  /** A guess at its height, for the scrollbar. */
  lines: number;
  draw(): ComponentChildren;
}

/** One slice of something huge, drawn when it is scrolled near, so that megabytes do not freeze the page. */
export function Windowed({ eager, lines, draw }: Props): VNode {
  const [reached, setReached] = useState(eager);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (reached || !box.current) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setReached(true),
      {
        root: box.current.closest('.scroller'),
        rootMargin: '100%',
      },
    );
    observer.observe(box.current);
    return () => observer.disconnect();
  }, [reached]);
  return (
    <div ref={box} style={reached ? undefined : { height: `${lines * 1.5}em` }}>
      {reached && draw()}
    </div>
  );
}

import type { VNode } from 'preact';
import { GLYPHS } from '../ui/glyphs.ts';
import { Icon } from '../ui/icon.tsx';

export const Glyph = ({ name }: { name: keyof typeof GLYPHS }): VNode => <Icon name={GLYPHS[name]} />;

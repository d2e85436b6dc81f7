import type { VNode } from 'preact';
import { Text } from '../ui/text.tsx';

const EMOJI = /(\p{Extended_Pictographic}\p{Emoji_Modifier}?\uFE0F?(?:\u200D(?=\p{Extended_Pictographic}))?)/u;

/** Prose. Like `Text`, except that the invisible characters from which emoji are built stay invisible. */
export function Words({ text }: { text: string }): VNode {
  return <>{text.split(EMOJI).map((piece, index) => (index % 2 ? piece : piece && <Text text={piece} />))}</>;
}

import type { VNode } from 'preact';
import type { Session } from '../../src/protocol/sessions.ts';
import { Notice } from '../ui/notice.tsx';

const IMAGE = /\.(png|jpe?g|gif|webp|heic|heif|bmp|avif)$/i;

/** Shown only when the provider or the user has said that the model takes no images. */
export function BlindWarning({ session, names }: { session: Session; names?: string[] }): VNode | null {
  if (session.vision !== false || (names && !names.some((name) => IMAGE.test(name)))) return null;
  return (
    <div role="status">
      <Notice icon="warning" warn>
        This model cannot see images. {names ? 'Remove the image' : 'Attach text'}, or switch the profile.
      </Notice>
    </div>
  );
}

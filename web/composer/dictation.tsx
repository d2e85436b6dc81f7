import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { GLYPHS } from '../ui/glyphs.ts';
import { toast } from '../ui/toast.tsx';
import { changeDraft, draftOf } from './drafts.ts';
import { RoundButton } from './round-button.tsx';
import { stored } from './stored.ts';

interface Recognition {
  lang: string;
  interimResults: boolean;
  onresult: ((event: { results: SpeechRecognitionResultList }) => void) | null;
  onerror(event: { error: string }): void;
  onend(): void;
  start(): void;
  stop(): void;
  abort(): void;
}

const Engine: (new () => Recognition) | undefined =
  Reflect.get(window, 'SpeechRecognition') ?? Reflect.get(window, 'webkitSpeechRecognition');

/** These have the constructor and no service behind it: on iOS all but a Safari tab, and Brave and Opera. */
const hollow =
  Reflect.get(navigator, 'standalone') === true ||
  'brave' in navigator ||
  /CriOS|FxiOS|EdgiOS|OPR\//.test(navigator.userAgent);

/** Other browsers without a service show it only by failing, which a bad connection can look like. */
const NO_SERVICE = ['service-not-allowed', 'language-not-supported', 'network'];
const HIDDEN_FOR_MS = 7 * 86_400_000;
const failedAt = stored('dictationFailedAt', 0);

const PROBLEMS: Record<string, string> = {
  'not-allowed': 'Allow the microphone for this site in the browser’s settings.',
  'audio-capture': 'No microphone was found.',
  'no-speech': 'Nothing was heard.',
};

/** Writes what is said into the draft, until a pause. It shows only where the browser can do that. */
export function Dictation({ sessionId }: { sessionId: string }): VNode | null {
  const [listening, setListening] = useState<Recognition>();
  useEffect(() => () => listening?.abort(), [listening]);
  if (!Engine || !isSecureContext || hollow || Date.now() - failedAt.value < HIDDEN_FOR_MS) return null;

  function listen(recognition: Recognition): void {
    const draft = draftOf(sessionId);
    let written = draft.value.text;
    const before = written.replace(/\S$/, '$& ');
    recognition.lang = navigator.language;
    recognition.interimResults = true;
    recognition.onresult = ({ results }): void => {
      // Typing or sending meanwhile wins over words that arrive late.
      if (draft.value.text !== written) recognition.abort();
      else {
        written = before + Array.from(results, (result) => result[0]?.transcript).join('');
        changeDraft(sessionId, () => ({ text: written }));
      }
    };
    recognition.onerror = ({ error }): void => {
      if (error === 'aborted') return;
      if (NO_SERVICE.includes(error) && navigator.onLine) failedAt.value = Date.now();
      toast(PROBLEMS[error] ?? 'This browser can’t take dictation. Use the keyboard’s microphone key.', 'problem');
    };
    recognition.onend = (): void => setListening(undefined);
    recognition.start();
    setListening(recognition);
  }
  return listening ? (
    <RoundButton icon={GLYPHS.microphone} label="Stop dictating" filled onClick={() => listening.stop()} />
  ) : (
    <RoundButton icon={GLYPHS.microphone} label="Dictate" onClick={() => listen(new Engine())} />
  );
}

import { signal } from '@preact/signals';

const NOTES = [784, 1175];
const NOTE_SECONDS = 0.14;
let audio: AudioContext | undefined;

export const chimeOn = signal(!localStorage.silent);

export function setChime(on: boolean): void {
  localStorage.silent = on ? '' : 'yes';
  chimeOn.value = on;
  chime();
}

/** Browsers let a page make sound only once it has been touched. */
export function unlockSound(): void {
  if (!chimeOn.value) return;
  audio ??= new AudioContext();
  if (audio.state !== 'running') audio.resume();
}

export function chime(): void {
  if (!chimeOn.value) return;
  navigator.vibrate?.([120, 60, 120]);
  // A suspended context would save its notes up and play them at the next touch.
  if (audio?.state !== 'running') return;
  for (const [index, frequency] of NOTES.entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + 0.5);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  }
}

export interface Input {
  key: string;
  label: string;
  hint?: string;
  /** The channel is off without it. */
  needed?: boolean;
  /** Makes a secret that the other side must be given, so the form shows it this once. */
  generate?(): string;
}

export interface ChannelForm {
  about: string;
  steps: string;
  inputs: Input[];
  toggle?: { key: string; title: string; detail: string; on: string | boolean; off: string | boolean };
}

const random = (bytes: number): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, '0')).join('');

export const CHANNEL_FORMS: Record<string, ChannelForm> = {
  ntfy: {
    about: 'A free app for Android and iOS',
    steps: 'Install the ntfy app, tap +, and subscribe to this topic on this server.',
    inputs: [
      { key: 'ntfy.server', label: 'Server' },
      {
        key: 'ntfy.topic',
        label: 'Topic',
        hint: 'Whoever knows it can read your alerts.',
        needed: true,
        generate: () => `farhand-${random(16)}`,
      },
      { key: 'ntfy.token', label: 'Access token', hint: 'Only if the server needs one.' },
    ],
    toggle: {
      key: 'ntfy.buttons',
      title: 'Allow and Deny buttons',
      detail: 'On short, unflagged requests. Whoever can read the topic can press them.',
      on: true,
      off: false,
    },
  },
  bark: {
    about: 'A free app for iOS',
    steps: 'Install the Bark app. The address that it shows is the server, followed by your key.',
    inputs: [
      { key: 'bark.server', label: 'Server' },
      { key: 'bark.key', label: 'Key', needed: true },
      {
        key: 'bark.encryptionKey',
        label: 'Encryption key',
        hint: 'Optional. The one set in Bark: 16, 24 or 32 characters.',
      },
    ],
    toggle: {
      key: 'bark.cipher',
      title: 'Bark is set to CBC',
      detail: 'Leave this off for GCM.',
      on: 'cbc',
      off: 'gcm',
    },
  },
  webhook: {
    about: 'Signed JSON to an address of yours',
    steps: 'Each alert, and its ending, is posted to this address as JSON.',
    inputs: [
      { key: 'webhook.url', label: 'Address', needed: true },
      {
        key: 'webhook.secret',
        label: 'Signing secret',
        hint: 'The receiver checks posts with it.',
        generate: () => random(32),
      },
    ],
  },
};

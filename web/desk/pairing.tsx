import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ROLES, type Role } from '../../src/protocol/roles.ts';
import { ROLE_WORDS } from '../screens/settings/role-words.ts';
import { Choices } from '../ui/choices.tsx';
import { Notice } from '../ui/notice.tsx';
import { call, type Overview } from './desk.ts';
import { QrCode } from './qr-code.tsx';

/** A code lasts ten minutes, so the one on show always has a few left. */
const RENEW_MS = 420_000;

export function Pairing({ devices, urls, pid }: Overview): VNode {
  const [role, setRole] = useState<Role>('approve');
  const [offer, setOffer] = useState<{ url: string; code: string }>();
  const [retries, setRetries] = useState(0);
  const [best] = urls;
  // Each refresh draws this again, so the clock is heeded even after the computer has slept.
  const period = Math.floor(Date.now() / RENEW_MS);
  const paired = devices.map(({ id }) => id).join();
  useEffect(() => {
    let current = true;
    setOffer(undefined);
    call<typeof offer>('POST', '/desk/pair', { role, replaces: offer?.code }).then(
      (made) => current && setOffer(made),
      () => setTimeout(() => current && setRetries(retries + 1), 1000),
    );
    return () => {
      current = false;
    };
  }, [role, paired, period, pid, best?.url, retries]);

  return (
    <section class="pairing stack">
      <h2>Pair a phone</h2>
      {offer ? <QrCode text={offer.url} label="Pairing QR code" /> : <div class="qr" />}
      <p>
        <small>
          Scan it with the camera, or type the code at
          <br />
          <b>{best?.url}</b>
        </small>
        <b class="key">{offer?.code ?? '…'}</b>
      </p>
      {best?.kind === 'loopback' && (
        <Notice icon="warning" warn>
          No phone can reach it. See Health.
        </Notice>
      )}
      <Choices
        legend="What that phone may do"
        options={ROLES.map((one) => ({ label: ROLE_WORDS[one].name, description: ROLE_WORDS[one].can }))}
        multiple={false}
        chosen={[ROLES.indexOf(role)]}
        onChange={([index = 0]) => setRole(ROLES[index] ?? role)}
      />
    </section>
  );
}

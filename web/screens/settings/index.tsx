import type { VNode } from 'preact';
import { daemon, state, thisDevice } from '../../state/store.ts';
import { GLYPHS } from '../../ui/glyphs.ts';
import { Group, Row } from '../../ui/rows.tsx';
import { Screen } from '../../ui/screen.tsx';
import { Facts, Text } from '../../ui/text.tsx';
import { Install } from './install.tsx';
import { ROLE_WORDS } from './role-words.ts';

export default function Settings(): VNode {
  const { devices, machine, machines } = state.value;
  const role = ROLE_WORDS[daemon.value?.me.role ?? 'watch'];
  return (
    <Screen title="Settings">
      <Group title="Approvals">
        <Row icon="bell" to="/settings/alerts" title="Alerts" detail="Push, ntfy, Bark and quiet hours" />
        <Row
          icon={GLYPHS.shield}
          to="/settings/rules"
          title="Permission rules"
          detail="What runs freely, asks or is refused"
        />
        <Row icon="list" to="/settings/audit" title="Audit log" detail="Every decision and control action" />
      </Group>
      <Group title="Agents">
        <Row icon={GLYPHS.chip} to="/settings/models" title="Models" detail="OpenRouter, local models and fallback" />
        <Row icon="chart" to="/settings/usage" title="Usage" detail="Tokens and estimated cost" />
        <Row
          icon={GLYPHS.gauge}
          to="/settings/budgets"
          title="Budgets"
          detail="Daily, monthly and per-session limits"
        />
        <Row icon="file" to="/settings/vault" title="Notes vault" detail="Memory and reference from your notes" />
      </Group>
      <Group title="Devices">
        <Row
          icon="phone"
          to="/settings/device"
          title="This device"
          detail={<Facts items={[thisDevice.value?.name, role.name]} />}
        />
        <Row
          icon="key"
          to="/settings/devices"
          title="Other devices"
          detail={devices.length > 1 ? `${devices.length - 1} paired` : 'None paired'}
        />
        <Row
          icon="desk"
          to="/settings/machines"
          title="Machines"
          detail={
            machines.length
              ? `${machines.filter(({ online }) => online).length} of ${machines.length} online`
              : 'One inbox for several computers'
          }
        />
      </Group>
      <Install />
      <Group
        title="About"
        note={
          !isSecureContext &&
          'This page uses plain HTTP. Unless it runs over Tailscale, others on the network can read it.'
        }
      >
        <Row icon={GLYPHS.pulse} to="/settings/diagnostics" title="Diagnostics" detail="The log, events and timings" />
        <Row icon="desk" tone="neutral" title="Computer" detail={<Facts items={[machine, location.host]} />} />
        <Row icon="info" tone="neutral" title="Version" detail={<Text text={`Farhand ${daemon.value?.version}`} />} />
      </Group>
    </Screen>
  );
}

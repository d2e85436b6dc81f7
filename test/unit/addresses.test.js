import { expect, test } from 'vitest';
import { localAddresses } from '../../src/network/addresses.ts';

const CARD = '3c:22:fb:00:00:01';
const NONE = '00:00:00:00:00:00';
const adapter = (mac, ...ips) =>
  ips.map((address) => ({ address, mac, family: address.includes(':') ? 'IPv6' : 'IPv4', internal: false }));

test.each([
  [
    'a Linux desktop',
    {
      lo: [{ ...adapter(NONE, '127.0.0.1')[0], internal: true }],
      docker0: adapter('d6:01:02:03:04:05', '172.17.0.1'),
      'br-0123456789ab': adapter('d6:01:02:03:04:06', '172.18.0.1'),
      virbr0: adapter('52:54:00:00:00:01', '192.168.122.1'),
      br0: adapter(CARD, '10.0.0.2'),
      wlp3s0: adapter(CARD, '192.168.1.5', 'fe80::1'),
      office: adapter(NONE, '10.8.0.2'),
      tailscale0: adapter(NONE, '100.101.1.2'),
    },
    ['tailscale 100.101.1.2', 'lan 192.168.1.5', 'lan 10.0.0.2'],
  ],
  [
    'a Mac',
    {
      en0: adapter(CARD, '192.168.1.5'),
      en5: adapter(CARD, '169.254.3.3'),
      bridge100: adapter('3e:22:fb:00:00:64', '192.168.64.1'),
      utun3: adapter(NONE, '100.96.0.4'),
      utun4: adapter(NONE, '100.101.1.2', 'fd7a:115c:a1e0::1'),
    },
    ['tailscale 100.101.1.2', 'lan 192.168.1.5'],
  ],
  [
    'Windows',
    {
      'vEthernet (WSL)': adapter('00:15:5d:00:00:01', '172.20.0.1'),
      'vEthernet (Lab)': adapter('00:15:5d:00:00:02', '172.21.0.1'),
      'vEthernet (External)': adapter(CARD, '10.0.0.2'),
      'Ethernet 2': adapter('0a:00:27:00:00:05', '192.168.56.1'),
      'Ethernet 3': adapter('00:ff:01:02:03:04', '10.8.0.2'),
      'Wi-Fi': adapter(CARD, '192.168.1.5'),
      Tailscale: adapter(NONE, '100.101.1.2'),
    },
    ['tailscale 100.101.1.2', 'lan 192.168.1.5', 'lan 10.0.0.2'],
  ],
  [
    'a VM',
    { ens3: adapter('52:54:00:00:00:01', '192.168.1.9'), docker0: adapter('02:42:00:00:00:01', '172.17.0.1') },
    ['lan 192.168.1.9'],
  ],
  ['a container', { eth0: adapter('02:42:ac:11:00:02', '172.17.0.2') }, []],
  ['a public server', { eth0: adapter(CARD, '203.0.113.7', '172.32.0.1') }, []],
  ['carrier-grade NAT', { wwan0: adapter(CARD, '100.70.0.2') }, []],
  ['a repeated address', { eth0: adapter(CARD, '10.0.0.2'), eth1: adapter(CARD, '10.0.0.2') }, ['lan 10.0.0.2']],
])('the addresses of %s', (_name, interfaces, expected) => {
  const found = localAddresses(interfaces).map(({ kind, ip }) => `${kind} ${ip}`);
  expect(found).toEqual([...expected, 'loopback 127.0.0.1']);
});

import { BlockList } from 'node:net';
import { type NetworkInterfaceInfo, networkInterfaces } from 'node:os';

export interface Address {
  ip: string;
  kind: 'tailscale' | 'lan' | 'loopback';
}

interface Adapter {
  name: string;
  mac: string;
  ip: string;
}

const PRIVATE = new BlockList();
PRIVATE.addSubnet('10.0.0.0', 8);
PRIVATE.addSubnet('172.16.0.0', 12);
PRIVATE.addSubnet('192.168.0.0', 16);
/** Tailscale shares this range with mobile carriers and other VPNs, so it proves nothing alone. */
const SHARED = new BlockList();
SHARED.addSubnet('100.64.0.0', 10);
const TAILNET_IPV6 = 'fd7a:115c:a1e0:';

const VIRTUAL_NAMES = [
  /^(docker|br-[0-9a-f]{12}|veth(?!ernet)|podman|cni|flannel|cali|cilium|kube|weave|lx[cd]br|incusbr|nerdctl)/i,
  /^(virbr|vnet|vboxnet|vmnet|vmenet|vnic|bridge\d{3}|mpqemubr|waydroid|vxlan|dummy)/i,
  /^(u?tun|tap|wg|ppp|ipsec|zt|feth|wt\d|ham\d|nebula|cscotun|gpd|nordlynx|proton|mullvad|tailscale)/i,
  /vmware|virtualbox|default switch|wsl|docker|vpn|wireguard|wintun|zerotier|hamachi|warp|loopback/i,
];
/** Tunnels, Docker, the host's end of VirtualBox, VMware and Parallels networks, and VPN clients on Windows. */
const VIRTUAL_MAC = /^(00:00:00:00:00:00|02:42|0a:00:27|00:50:56:c0|00:1c:42:00:00|00:ff|00:05:9a|02:50:41|00:09:0f)/i;
/** Cards that Hyper-V, VMware, VirtualBox, QEMU, Xen and Parallels emulate. */
const EMULATED_MAC = /^(00:15:5d|00:50:56|00:0c:29|00:05:69|08:00:27|52:54:00|00:16:3e|00:1c:42)/i;
const PHYSICAL_NAME = /^(en|eth|wl|wi-?fi)/i;

function isTailscale(name: string, entries: NetworkInterfaceInfo[]): boolean {
  // On macOS the adapter is one utun among many.
  return /^tailscale/i.test(name) || entries.some(({ address }) => address.startsWith(TAILNET_IPV6));
}

function lanAdapters(adapters: Adapter[]): Adapter[] {
  const usable = adapters.filter(
    ({ name, mac }) => !VIRTUAL_MAC.test(mac) && !VIRTUAL_NAMES.some((pattern) => pattern.test(name)),
  );
  const real = usable.filter(({ mac }) => !EMULATED_MAC.test(mac));
  // With no real card the machine is itself a VM, and an emulated one is its way out.
  const cards = real.length > 0 ? real : usable.filter(({ name }) => !name.startsWith('vEthernet'));
  const rank = ({ name }: Adapter): number => (PHYSICAL_NAME.test(name) ? 0 : 1);
  return cards.filter(({ ip }) => PRIVATE.check(ip)).sort((a, b) => rank(a) - rank(b));
}

/** The IPv4 addresses on which a phone may reach this machine, best first. Never a public one. */
export function localAddresses(interfaces: NodeJS.Dict<NetworkInterfaceInfo[]> = networkInterfaces()): Address[] {
  const adapters = Object.entries(interfaces).flatMap(([name, entries = []]) =>
    entries
      .filter(({ family, internal, address }) => family === 'IPv4' && !internal && !address.startsWith('169.254.'))
      .map(({ address, mac }) => ({ name, mac, ip: address, tailscale: isTailscale(name, entries) })),
  );
  const tailnet = adapters.filter(({ tailscale, ip }) => tailscale && SHARED.check(ip));
  const addresses: Address[] = [
    ...tailnet.map(({ ip }) => ({ ip, kind: 'tailscale' as const })),
    ...lanAdapters(adapters).map(({ ip }) => ({ ip, kind: 'lan' as const })),
    { ip: '127.0.0.1', kind: 'loopback' },
  ];
  return addresses.filter(({ ip }, at) => addresses.findIndex((other) => other.ip === ip) === at);
}

import type { VNode } from 'preact';
import type { LaunchOptions } from '../../src/protocol/launch.ts';
import { OWN_LOGIN, profileLabel } from '../../src/protocol/profile-words.ts';
import { Choices } from '../ui/choices.tsx';

interface Props {
  profiles: LaunchOptions['profiles'];
  value: string;
  onChange(name: string): void;
}

/** Where a session's code goes. With no profiles there is nothing to choose. */
export function ProfileChooser({ profiles, value, onChange }: Props): VNode | null {
  const usable = profiles.flatMap(({ name, model, baseUrl }) =>
    baseUrl ? { name, description: [model, new URL(baseUrl).host].filter(Boolean).join(' · ') } : [],
  );
  if (!usable.length) return null;
  const all = [{ name: OWN_LOGIN, description: 'As when you run the agent yourself' }, ...usable];
  return (
    <Choices
      legend="Profile"
      options={all.map(({ name, description }) => ({ label: profileLabel(name), description }))}
      multiple={false}
      chosen={[all.findIndex(({ name }) => name === value)]}
      onChange={([index = 0]) => onChange(all[index]?.name ?? OWN_LOGIN)}
    />
  );
}

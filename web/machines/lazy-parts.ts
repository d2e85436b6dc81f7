/** Only a hub shows these, so they stay out of the first screen's bundle. */
import { lazy } from '../ui/lazy.tsx';

const nothing = (): null => null;

export const MachineChooser = lazy(() => import('./chooser.tsx'), nothing);
export const MachineNotice = lazy(() => import('./notice.tsx'), nothing);
export const OfflineMachines = lazy(() => import('./offline.tsx'), nothing);

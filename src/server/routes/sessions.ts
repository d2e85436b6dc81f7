import type { Core } from '../../core/core.ts';
import { type Route, route } from '../route.ts';

export function sessionRoutes({ store }: Core): Route[] {
  return [
    route({
      method: 'GET',
      url: '/api/sessions',
      role: 'watch',
      summary: 'The running and recently ended sessions',
      handle: () => ({ sessions: store.state.sessions }),
    }),
  ];
}

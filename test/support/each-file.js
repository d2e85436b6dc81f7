import fc from 'fast-check';
import { afterEach } from 'vitest';
import { cleanUp } from './clean-up.js';

fc.configureGlobal({ seed: Number(process.env.FARHAND_TEST_SEED ?? 4271) });
afterEach(cleanUp);

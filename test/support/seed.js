import fc from 'fast-check';

fc.configureGlobal({ seed: Number(process.env.FARHAND_TEST_SEED ?? 4271) });

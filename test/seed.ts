import fc from 'fast-check';

// The suite is repeatable. To search further, run it with another PROPERTY_SEED.
fc.configureGlobal({ seed: Number(process.env.PROPERTY_SEED ?? 1) });

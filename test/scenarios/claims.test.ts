import { testHalfOfTheClaims } from './claims-suite.ts';

testHalfOfTheClaims(0);

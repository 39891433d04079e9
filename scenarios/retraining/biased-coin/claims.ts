import optimisers from './claims-optimisers.ts';
import risk from './claims-risk.ts';

export default [...risk, ...optimisers];

import optimizers from './claims-optimizers.ts';
import risk from './claims-risk.ts';

export default [...risk, ...optimizers];

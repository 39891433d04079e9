import convergence from './claims-convergence.ts';
import deployment from './claims-deployment.ts';
import risk from './claims-risk.ts';

export default [...convergence, ...deployment, ...risk];

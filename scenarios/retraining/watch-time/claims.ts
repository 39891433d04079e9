import normalized from './claims-normalized.ts';
import plain from './claims-plain.ts';
import ridge from './claims-ridge.ts';

export default [...plain, ...ridge, ...normalized];

import type { OpeningView } from '../../scenario/guide/guide.ts';
import { prefixed, type View } from '../view.ts';

/** A guide's view, as an address holds it. */
export const addressPart = ({ series: _series, until: _until, time, whatIf, ...rest }: OpeningView = {}): View => ({
  ...rest,
  ...(time !== undefined && { time: String(time) }),
  ...(whatIf && { fork: String(whatIf.at), ...prefixed(whatIf.set ?? {}, 'change.') }),
  ...(whatIf?.hold && { deploy: JSON.stringify(whatIf.hold), hold: 'true' }),
});

/** What the page adds to an address that names only the scenario. The rest of a guide's view needs no address. */
export const openingOf = ({ time, whatIf, colour }: OpeningView = {}): View =>
  addressPart({ time, whatIf, ...(whatIf && colour !== undefined && { colour }) });

// What an analysis found, in sentences, for the terminal, the reports and the page.

import type { Analysis, Equilibria, Equilibrium, StablePoint } from '../analysis/equilibria/findings.ts';
import { readable } from '../scenario/guide/names.ts';
import { isUnstable, showModel, showPlace } from './analysis.ts';
import { formatNumber, listOf, showInterval } from './text.ts';

const MOST_LISTED = 4;

/** The table has the names of many parameters. */
const showBriefly: typeof showPlace = (point, names) => {
  if (names.length <= 2 || point.isStretch) return showPlace(point, names);
  const margin = Math.max(
    ...point.model.map((value, index) => Math.max(point.high[index] - value, value - point.low[index])),
  );
  if (!(margin > 1e-9)) return showModel(point.model);
  // The margin is for the numbers as shown, which have four digits.
  const rounding = Math.max(...point.model.map((value) => Math.abs(Number(formatNumber(value)) - value)));
  return `${showModel(point.model)} ± ${formatNumber(rounding > margin / 10 ? margin + rounding : margin, 2)}`;
};

export const STABLE_AND_OPTIMAL =
  'Stable: a refit to the data that it brings about gives it back. Optimal: the least risk, once people have responded.';

export const definitionsFor = ({ platforms }: Analysis): string =>
  `Risk is the mean loss. ${STABLE_AND_OPTIMAL}${platforms.length > 1 ? " Nash: no platform lowers its own risk by changing its model alone. The joint optimum has the least sum of the platforms' risks." : ''}`;

const isApart = (a: Equilibrium, b: Equilibrium) =>
  a.low.some((low, index) => {
    const slack = 1e-6 * (1 + Math.abs(low));
    return low - slack > b.high[index] || a.high[index] + slack < b.low[index];
  });

/** Why the points are not one, where their intervals part them and the cause was measured. */
export function whyTheyDiffer({ stable, optimal, nash, moves }: Analysis): string[] {
  if (!optimal) return [];
  const sentences: string[] = [];
  const { learning, steering } = moves.stableToOptimal ?? {};
  if (learning && steering && steering.high < 0 && stable.every((point) => isApart(point, optimal))) {
    const saving = showInterval({ value: -steering.value, low: -steering.high, high: -steering.low });
    const cost =
      learning.low > 0
        ? `On the stable model's data, the optimum's risk is higher by ${showInterval(learning)}, so no refit chooses it. But once`
        : 'Once';
    sentences.push(
      `Stable and optimal differ because retraining takes the data as given. ${cost} the optimum is deployed, people respond, and that lowers its risk by ${saving}.`,
    );
  }
  const tempted = optimal.deviations?.filter(({ gain }) => gain.low > 0) ?? [];
  if (nash && isApart(nash, optimal) && tempted.length > 0) {
    const gains = tempted.map(({ platform, gain }) => `${readable(platform)} would save ${showInterval(gain)}`);
    sentences.push(
      `Nash and the joint optimum differ because each platform counts only its own risk. If it alone left the joint optimum, ${listOf(gains)}.`,
    );
  }
  if (nash && stable.length > 0 && stable.every((point) => isApart(point, nash))) {
    sentences.push(
      'Nash differs from the stable points found: at Nash each platform allows for how its own model moves its data, and a refit does not.',
    );
  }
  return sentences;
}

/** The conclusion first, and then what qualifies it. `onHorizon` says how the reader can choose another horizon. */
export function conclusionOf(analysis: Analysis, onHorizon = '; --wait chooses another'): string[] {
  const { horizon, isPartial, hasManyValleys, failure } = analysis;
  const when = horizon ? `With each model held for ${horizon.rounds} round(s), ` : '';
  const first = `${when}${onRetraining(analysis)}.`;
  return [
    [first[0].toUpperCase() + first.slice(1), onOptimum(analysis)].join(' '),
    ...onNoResponse(analysis),
    ...onLevelRisk(analysis),
    ...onLearner(analysis),
    ...onCycles(analysis),
    ...(analysis.nash
      ? [
          `As far as the seeds can tell, ${showBriefly(analysis.nash, analysis.names)} is a Nash equilibrium. There may be others.`,
        ]
      : []),
    ...(analysis.nashReason ? [`No Nash equilibrium was found. ${analysis.nashReason}`] : []),
    ...(horizon ? [`${horizon.reason} So all of this describes that horizon only${onHorizon}.`] : []),
    ...(isPartial ? ['The search was not complete, so more models may be stable than were found.'] : []),
    ...(hasManyValleys ? ['The risk has many valleys, so one that is as low, or lower, may have been missed.'] : []),
    ...(failure ? [`Models under which a run fails were left out. ${failure}`] : []),
  ];
}

export function onStable({ stable, names }: Pick<Equilibria, 'stable' | 'names'>): string {
  if (stable.length === 0) return 'no stable point was found';
  const places = stable.map((point) =>
    names.length > 1 && !point.isStretch ? showModel(point.model) : showBriefly(point, names),
  );
  const [only] = stable;
  if (stable.length === 1 && only.isStretch && only.leaving !== undefined)
    return `a whole stretch of models is stable, as far as the seeds can tell: ${showBriefly(only, names)}`;
  if (stable.length === 1 && only.isStretch)
    return `retraining leaves a whole stretch of models in place${names.length > 1 ? ', which spans' : ':'} ${showBriefly(only, names)}`;
  if (stable.length === 1) return `one stable point was found, at ${showBriefly(only, names)}`;
  const attracting = stable.filter((point) => point.attracting && !point.isBorderline).length;
  const unclear = stable.filter((point) => point.isBorderline).length;
  const where = stable.length <= MOST_LISTED ? `, at ${listOf(places)}` : '';
  if (stable.some(({ isStretch }) => isStretch))
    return `${stable.length} stable points or stretches of them were found${where}`;
  return `${stable.length} stable points were found${where}, of which ${attracting} attract${attracting === 1 ? 's' : ''} retraining${unclear > 0 ? ` and ${unclear} may attract or repel` : ''}`;
}

function onAttraction({ attracting, isBorderline }: StablePoint): string {
  if (isBorderline) return ', but whether it attracts cannot be told';
  return attracting ? '' : ', but it does not attract';
}

function onRetraining(analysis: Analysis): string {
  const { stable, names, course, region } = analysis;
  const instead = {
    settles: '',
    cycles: 'goes round a cycle',
    diverges: 'runs off without limit',
    wanders: 'was not seen to come to rest',
  }[course];
  if (names.length === 0) {
    return stable.length > 0
      ? 'exact retraining comes to a model that the seeds cannot tell from a stable one'
      : `no stable model was found: exact retraining ${instead}`;
  }
  if (region.length === 0) return 'nothing could be measured';
  const [only] = stable;
  const isAlone = stable.length === 1 && !only.isStretch;
  if (isAlone && only.attracting && !only.isBorderline && course === 'settles')
    return `exact retraining settles at the one stable point found, ${showBriefly(only, names)}`;
  const found = `${onStable(analysis)}${isAlone ? onAttraction(only) : ''}`;
  return course === 'settles' ? found : `${found}; from the first model, exact retraining ${instead}`;
}

function onOptimum(analysis: Analysis): string {
  const { optimal, ties, reason, stable, names, platforms } = analysis;
  if (!optimal) return reason ?? '';
  const overlaps = (point: Equilibrium) => !isApart(point, optimal);
  const edges = optimal.onBounds.map((index) => names[index]);
  const clauses = [
    `The least ${platforms.length > 1 ? 'summed ' : ''}risk found is ${optimal.isStretch ? 'on a level stretch,' : 'at'} ${showBriefly(optimal, names)}`,
    ...(edges.length > 0
      ? [
          `where it falls to the edge of what is allowed${names.length > 1 && edges.length <= MOST_LISTED ? ` for ${listOf(edges)}` : ''}`,
        ]
      : []),
    ...(stable.some(overlaps) && !isUnstable(optimal, analysis) ? ['which cannot be told from a stable point'] : []),
    ...(isUnstable(optimal, analysis) && !optimal.isStretch && !stable.some(overlaps)
      ? ['and that model is not stable']
      : []),
  ];
  const others =
    ties.length > 0 ? ` At least ${ties.length} other valley(s) are as low, as far as the seeds can tell.` : '';
  return `${clauses.join(', ')}.${others}`;
}

/** No watch can tell agents who never respond from those who almost never do. */
function onNoResponse({ sensitivity, settling }: Analysis): string[] {
  if (!settling || sensitivity?.high !== 0) return [];
  return ['No sample was seen to respond to the model, so all of this assumes that none ever does.'];
}

function onLevelRisk({ stable, names }: Analysis): string[] {
  return stable.flatMap((point) => {
    if (point.leaving === undefined) return [];
    const where = stable.length > 1 ? ` (${showBriefly(point, names)})` : '';
    const span = point.isStretch ? 'the stretch' : "the stable point's interval";
    const refits =
      point.leaving > 0
        ? `need not stay: ${Math.round(100 * point.leaving)}% of the refits tried left it`
        : 'moves about, though none of the refits tried left it';
    return [
      `On ${span}${where} no refit gains measurably on new samples, but other models do as well. So retraining on a finite sample ${refits}. Its ends are estimates.`,
    ];
  });
}

function onLearner({ learner, names, platforms }: Analysis): string[] {
  if (!learner) return [];
  const who =
    platforms.length > 1 ? "Under the platforms' own learners, a run" : "Under the platform's own learner, a run";
  if (learner.state === 'diverges') return [`${who} diverges.`];
  if (learner.at === 'several') return [`${who} ends at one stable point or another, depending on the seed.`];
  const place = showBriefly(learner, names);
  if (learner.state === 'moves') return [`${who} ends at ${place}, still moving from round to round.`];
  const remarks = {
    stable: ', which cannot be told from a stable point',
    optimal: ', which cannot be told from the optimum',
    nash: ', which cannot be told from the Nash equilibrium found',
    elsewhere: ', which is not where exact risk minimization would rest',
  };
  return [`${who} rests at ${place}${learner.at ? remarks[learner.at] : ''}.`];
}

function onCycles({ cycles, jumps }: Analysis): string[] {
  return [
    ...(cycles.length > 2 ? ['Retraining has many cycles, of which these are examples.'] : []),
    ...cycles.map((cycle) => {
      const models =
        cycle.length <= MOST_LISTED ? `: ${cycle.map(({ model }) => showModel(model)).join(', then ')}` : '';
      return `Retraining has a cycle of ${cycle.length} models${models}.`;
    }),
    ...jumps.map(
      (model) => `At ${formatNumber(model)} the refit jumps over the deployed model, so that is not a stable point.`,
    ),
  ];
}

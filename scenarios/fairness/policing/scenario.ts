import {
  addScaled,
  bestChoice,
  InputError,
  type Model,
  param,
  platform,
  scale,
  scenario,
  sum,
  zeros,
} from 'performative';
import { guide } from './guide.ts';
import { type Entry, patrolLoss, sharesOf } from './records.ts';

/** Where to patrol, and what a discovery there will count for. */
interface Order {
  district: number;
  weight: number;
}

/** The chance that a discovery is kept, inversely to how often its district is patrolled. Of two, it is the other's. */
const chanceToKeep = (patrols: Model, district: number) => 1 / sum(patrols.map((other) => patrols[district] / other));

export default scenario({
  name: 'policing',
  about: 'Do patrols sent where incidents were recorded end up where incidents happen?',
  params: {
    rates: param.reals([0.6, 0.4], { min: 0, max: 1, about: 'The true daily rate of incidents in each district' }),
    reportWeight: param.lever(param.real(0, { min: 0, max: 10, about: "What a resident's report counts for" })),
    discoveryWeight: param.real(1, { min: 0, max: 10, about: "What a patrol's discovery counts for" }),
    corrected: param.lever(param.flag(false, { about: 'Discard discoveries from where patrols usually go' })),
    history: param.reals([], { min: 0.01, max: 1e6, about: "Each district's records at the start. Default: 1 each" }),
    residents: param.count(200, { about: 'In each district' }),
    officers: param.count(10, { about: 'They take turns on the daily patrol' }),
    learner: param.learner('retrain', { about: 'How records become patrols', settings: { retrain: { data: 'all' } } }),
  },
  until: 3_000,
  guide,
  setup(world, { rates, reportWeight, discoveryWeight, corrected, history, learner, ...staff }) {
    if (rates.length < 2) throw new InputError(`rates needs two districts or more, as in 0.6,0.4, but is "${rates}".`);
    if (history.length > 0 && history.length !== rates.length) {
      throw new InputError(
        `history needs a number for each of the ${rates.length} districts, but has ${history.length}.`,
      );
    }
    const firstRecords = rates.map((_, district) => history[district] ?? 1);
    const entries = world.channel<Entry>('entries');
    const file = (district: number, weight: number) => {
      if (weight > 0) entries.next(zeros(rates.length).with(district, weight));
    };

    const residents = world.population('residents', staff.residents * rates.length, (_random, id) => ({
      district: id % rates.length,
      reports: 0,
    }));
    residents.wake(
      ({ district }, random) => random.exponential(rates[district] / staff.residents),
      (resident) => {
        resident.reports++;
        file(resident.district, reportWeight.value);
      },
    );

    const officers = world.population('officers', staff.officers, () => ({ district: 0, discoveries: 0 }));
    const patrol = officers.inbox('orders', (officer, { district, weight }: Order, random) => {
      officer.district = district;
      if (!random.bernoulli(rates[district])) return;
      officer.discoveries++;
      file(district, weight);
    });

    let records = firstRecords;
    const filed = { all: 0, inHotSpot: 0 };
    const evenings = world.channel('evenings');
    world.recordAll(evenings, {
      share: () => records[0] / sum(records),
      accuracy: () => (filed.all > 0 ? filed.inHotSpot / filed.all : undefined),
      ...(rates.length > 2 && { shares: () => scale(records, 1 / sum(records)) }),
    });

    const department = platform(world, {
      models: world.channel<Model>('models'),
      data: entries,
      learner,
      start: sharesOf(firstRecords),
      names: rates.map((_, district) => `district ${district + 1}`),
      bounds: rates.map(() => [0, 1]),
      loss: patrolLoss(firstRecords),
    });
    department.watch((entry) => {
      filed.all += sum(entry);
      filed.inHotSpot += entry[bestChoice(records)];
      records = addScaled(records, entry, 1);
    });

    const rota = [...officers];
    const [dispatcher, clerk] = [world.random('dispatcher'), world.random('clerk')];
    world.every(1).subscribe((day) => {
      const patrols = sharesOf(department.deployed);
      const district = dispatcher.categorical(patrols);
      const isKept = clerk.bernoulli(corrected.value ? chanceToKeep(patrols, district) : 1);
      patrol.ask(rota[day % rota.length], { district, weight: isKept ? discoveryWeight : 0 });
      evenings.next();
    });
  },
});

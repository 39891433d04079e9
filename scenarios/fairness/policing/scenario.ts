import { bestChoice, InputError, param, scale, scenario, sum, type Vector } from 'performative';

/** The chance that a discovery is kept, inversely to how often its district is patrolled. Of two, it is the other's. */
const chanceToKeep = (records: Vector, district: number) => 1 / sum(records.map((other) => records[district] / other));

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
  },
  until: 3_000,
  suggestions: {
    '--set reportWeight=1': "residents' reports stop the runaway, but the first district still gets too much",
    '--set corrected=true': 'patrols come to match the true rates',
    '--set rates=0.5,0.5': 'equal districts, and early luck decides for good',
  },
  setup(world, { rates, reportWeight, discoveryWeight, corrected, history, ...staff }) {
    if (rates.length < 2) throw new InputError(`rates needs two districts or more, as in 0.6,0.4, but is "${rates}".`);
    if (history.length > 0 && history.length !== rates.length) {
      throw new InputError(
        `history needs a number for each of the ${rates.length} districts, but has ${history.length}.`,
      );
    }
    const records = rates.map((_, district) => history[district] ?? 1);
    const filed = { all: 0, inHotSpot: 0 };
    const file = (district: number, weight: number) => {
      filed.all += weight;
      if (district === bestChoice(records)) filed.inHotSpot += weight;
      records[district] += weight;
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
    const patrol = officers.inbox('orders', (officer, district: number, random) => {
      const discovers = random.bernoulli(rates[district]);
      officer.district = district;
      officer.discoveries += Number(discovers);
      return discovers;
    });

    const rota = [...officers];
    const [dispatcher, clerk] = [world.random('dispatcher'), world.random('clerk')];
    const [share, accuracy] = [world.channel<number>('share'), world.channel<number>('accuracy')];
    const shares = world.channel<Vector>('shares');
    world.every(1).subscribe((day) => {
      const district = dispatcher.categorical(records);
      const keeps = clerk.bernoulli(corrected.value ? chanceToKeep(records, district) : 1);
      if (patrol.ask(rota[day % rota.length], district) && keeps) file(district, discoveryWeight);
      share.next(records[0] / sum(records));
      if (filed.all > 0) accuracy.next(filed.inHotSpot / filed.all);
      if (rates.length > 2) shares.next(scale(records, 1 / sum(records)));
    });

    world.record('share', share);
    world.record('accuracy', accuracy);
    if (rates.length > 2) world.record('shares', shares);
  },
});

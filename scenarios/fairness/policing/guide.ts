import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'District 1 has 60% of the incidents. Patrols go where the records are, and make more records there, so it takes ever more of the patrols, and the forecast seems ever more right.',
  series: {
    share: { label: "first district's share", about: 'Its share of all recorded incidents.', range: [0, 1] },
    shares: {
      label: 'shares of the records',
      about: "Each district's share of all recorded incidents.",
      components: 'district',
    },
    accuracy: {
      label: 'apparent accuracy',
      about: 'The share of records that fell in the district then ranked worst.',
      range: [0, 1],
    },
    model: {
      label: 'shares of the patrols',
      about: "The chance that the day's patrol goes to each district.",
      range: [0, 1],
    },
  },
  populations: {
    officers: {
      member: 'officer',
      about: 'They take turns to patrol where they are sent, and find incidents only there.',
      fields: [
        { name: 'district', label: 'last patrol', about: 'Where they were last sent.', categoriesOf: 'model' },
        { name: 'discoveries', about: 'The incidents that they have found.' },
      ],
    },
    residents: {
      member: 'resident',
      about: 'Each reports incidents in their own district, at its true rate.',
      fields: [
        { name: 'district', about: 'Where they live.', categoriesOf: 'model' },
        { name: 'reports', about: 'The incidents that they have reported, whether or not those count.' },
      ],
    },
  },
  channels: {
    entries: { event: 'a record', components: 'district' },
    models: { event: 'an allocation of patrols', componentsOf: 'model' },
    evenings: { event: 'an evening' },
    orders: { event: 'an order', fields: [{ name: 'district', categoriesOf: 'model' }] },
  },
  view: {
    population: 'officers',
    layout: 'histogram',
    x: 'district',
    colour: 'district',
    series: ['model', 'accuracy'],
  },
  suggestions: {
    '--set reportWeight=1': {
      label: "Residents' reports count",
      about:
        'Reports stop the runaway, but district 1 still gets about 65% of the patrols for its 60% of the incidents.',
    },
    '--set corrected=true': {
      label: 'Corrected records',
      about:
        "Discoveries count for less where patrols usually go, and district 1's share of the patrols nears its 60% of the incidents.",
    },
    '--set rates=0.5,0.5': {
      label: 'Equal districts',
      about: 'Chance in the first days decides for good which gets more patrols. Try another seed.',
    },
  },
};

import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'A few founders make the firm start to approve their mark. News of that spreads from neighbour to neighbour, each recruit makes joining pay better, and soon everyone belongs.',
  series: {
    members: { about: 'The share of people in the collective.', range: [0, 1] },
    success: { about: "The chance that the firm approves the members' mark.", range: [0, 1] },
    model: {
      label: 'chances of each label',
      about: 'What the firm has learnt about records with and without the mark.',
    },
    flagged: { label: 'records suspected', about: 'The share of all records that the firm suspects.' },
    'flagged.members': { label: 'members suspected', about: "The share of members' records that it suspects." },
    'flagged.bystanders': { label: 'bystanders suspected', about: 'The share of honest records that it suspects.' },
    error: { label: "firm's error", about: 'How far it misjudges the chance of a good label without the mark.' },
    customers: { about: 'How many people have not left the firm.' },
  },
  populations: {
    people: {
      member: 'person',
      about: 'Each learns from neighbours how the collective is doing, and belongs while that is worth their cost.',
      fields: [
        {
          name: 'member',
          label: 'membership',
          about: 'Whether they belong to the collective.',
          categories: { true: 'member', false: 'outsider' },
        },
        { name: 'cost', label: 'cost of membership', about: 'What belonging costs them each round.' },
        { name: 'fined', about: 'Once fined, they count the fine among their costs.' },
        {
          name: 'marked',
          label: 'mark',
          about: 'Whether they carry the mark by nature.',
          categories: { true: 'marked', false: 'plain' },
        },
        { name: 'thinkingTime', about: 'From getting news to deciding.', unit: 'rounds' },
      ],
    },
  },
  channels: {
    models: { event: 'a classifier' },
    records: {
      event: 'a record',
      fields: [
        { name: 'context', label: 'mark', categories: { 0: 'plain', 1: 'marked' } },
        { name: 'outcome', categories: { 0: 'bad', 1: 'good' } },
      ],
    },
    news: { event: 'a bulletin' },
    bulletins: { event: 'a bulletin' },
  },
  view: { layout: 'network', colour: 'member', series: ['members', 'customers', 'success'] },
  suggestions: {
    '--set reserved=0': {
      label: 'No reward for members',
      about: 'Outsiders gain as much as members, so everyone would rather ride free, and the collective unravels.',
    },
    '--set founders=0.025': {
      label: 'Fewer founders',
      about: 'Their early success is too small to make membership pay, and the collective dies out.',
    },
    '--set response=punish': {
      label: 'The firm fines suspects',
      about: 'Fines end the collective, and drive innocent customers away.',
    },
  },
};

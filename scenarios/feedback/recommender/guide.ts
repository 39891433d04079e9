import type { Guide } from 'performative';

interface Settings {
  readonly explore: number;
  readonly turnover: number;
}

/** A remedy leads with what it is meant to cure. */
function leadingSeries({ explore, turnover }: Settings): string[] {
  if (turnover > 0) return ['extremity', 'diversity', 'steering'];
  return explore > 0.5 ? ['diversity', 'polarization', 'extremity'] : ['steering', 'learning', 'diversity'];
}

export const guide = (settings: Settings): Guide => ({
  lookFor:
    'A click deepens an interest, and the platform shows more of what was clicked. Steering interests adds about 0.4 to the click rate, learning them under 0.1, and each viewer narrows from eight topics to one.',
  params: {
    deploys: { about: "The model: a table of each viewer's clicks with a weight, or the weight alone" },
  },
  series: {
    steering: {
      label: 'gain from steering',
      about: 'What the top item gains in click rate because interests have moved.',
      range: [0, 0.5],
    },
    learning: {
      label: 'gain from learning',
      about: "What the top item gains over a random item, by viewers' first interests.",
      range: [0, 0.5],
    },
    diversity: {
      about: "The effective number of topics among a viewer's recent clicks.",
      unit: 'topics',
      range: [1, 8],
    },
    extremity: {
      about: "The size of a viewer's strongest liking or dislike, on average.",
      unit: 'log-odds',
      range: [0, 20],
    },
    polarization: { about: 'How split viewers are over a topic, on average: 1 is two equal camps.', range: [0, 1] },
    model: { label: 'weight of past clicks', about: "How much the ranking trusts a viewer's click rate." },
  },
  populations: {
    viewers: {
      member: 'viewer',
      about: 'Each reads ranked pages of topics. A click adds to that interest, and a skip takes from it.',
      fields: [
        { name: 'extremity', about: 'The size of their strongest liking or dislike.', unit: 'log-odds' },
        { name: 'favourite', label: 'favourite topic', about: 'The one that interests them most, counted from 0.' },
        { name: 'fatigue', about: 'How tired they are in this session.' },
        { name: 'seen', label: 'items seen', about: 'How many they have looked at so far.' },
        {
          name: 'interests',
          label: 'interest now',
          about: 'How likely they are to click that topic.',
          unit: 'log-odds',
          components: 'topic',
        },
        {
          name: 'inborn',
          label: 'first interest',
          about: 'What it was before anything was shown.',
          unit: 'log-odds',
          components: 'topic',
        },
        { name: 'diet', label: 'recent clicks', about: 'Older ones count for less.', components: 'topic' },
      ],
    },
  },
  channels: {
    clicks: { event: 'a click or a skip' },
    models: { event: 'a ranking' },
    'replaced topics': { event: 'a new topic' },
  },
  view: {
    layout: 'scatter',
    x: 'inborn[0]',
    y: 'interests[0]',
    colour: '',
    series: leadingSeries(settings),
  },
  suggestions: {
    '--set drift=0': {
      label: 'Fixed interests',
      about: "Nobody's interests move, so all of the gain is learning.",
    },
    '--set explore=1': {
      label: 'Random pages',
      about:
        'Viewers keep about five topics in place of one, and their likings grow only slowly, but they begin to split into camps over each topic.',
    },
    '--set turnover=0.3': {
      label: 'Topics are replaced',
      about:
        "No topic is shown for long, so a viewer's strongest liking stays mild, where it would otherwise keep growing (what if).",
      view: { colour: '', whatIf: { at: 0, set: { turnover: '0' } } },
    },
  },
});

import { collective, param, platform, scenario } from 'performative';
import { guide } from './guide.ts';
import { generatedResumes, numberLabels, readMessages } from './messages.ts';
import { type Classifier, checkSize, classify, type Message, naiveBayes } from './naive-bayes.ts';

const SIGNAL = ' zzsignal';
const isForTesting = (_message: Message, index: number) => index % 5 === 0;

export default scenario({
  name: 'text-signal',
  about: 'Can one author in a thousand teach a text classifier a password, unnoticed?',
  params: {
    data: param.table({ about: 'A table of labelled messages. Without one, résumés are generated' }),
    messages: param.count(5_000, { min: 50, about: 'How many to generate' }),
    label: param.text('label', { about: 'The column of labels' }),
    text: param.text('text', { about: 'The column of text' }),
    target: param.text('engineer', { about: 'The label that the collective wants' }),
    members: param.lever(param.count(4, { min: 0, about: 'How many training authors take part' })),
    recruit: param.choice('random', ['random', 'first'], { about: 'Which authors those are' }),
    repeats: param.count(5, { min: 0, max: 50, about: 'How many times they append the signal' }),
  },
  until: 2,
  guide,
  setup(world, { data: table, messages: size, target, members, recruit, repeats, ...columns }) {
    const rows = table ? readMessages(table, columns) : generatedResumes(size, world.random('résumés'));
    const { messages, labels, wanted } = numberLabels(rows, target);
    const testing = messages.filter(isForTesting);
    const training = messages.filter((message, index) => !isForTesting(message, index));
    if (table) checkSize(labels, training);
    const signed = (text: string) => text + SIGNAL.repeat(repeats);

    const inOrder = [...training.keys()];
    const places = recruit === 'first' ? inOrder : world.random('recruiting').shuffle(inOrder);
    const models = world.channel<Classifier>('models');
    const data = world.channel<Message>('messages');
    const authors = world.population('authors', training.length, (_random, id) => ({
      placeInQueue: places[id],
      label: training[id].label,
      message: training[id],
    }));

    authors.on(models, ({ message }) => data.next(message));

    const shareOfTests = (passes: (message: Message) => boolean) => testing.filter(passes).length / testing.length;
    collective(world, {
      platform: platform(world, { models, data, ...naiveBayes(labels), warmUp: true }),
      population: authors,
      members: (author) => author.placeInQueue < members.value,
      strategy: ({ text }) => ({ text: signed(text), label: wanted }),
      goals: {
        success: (model) => shareOfTests(({ text }) => classify(model, signed(text)) === wanted),
        accuracy: (model) => shareOfTests(({ text, label }) => classify(model, text) === label),
      },
    });
  },
});

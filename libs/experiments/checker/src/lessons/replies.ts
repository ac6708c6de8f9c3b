// Replies as an assistant in a product writes them: in Markdown, within a chat, or with nothing to say.
import { capitalized } from './lesson.js';
import { type Exchange, restated, type Scene, sentence, wrongValue } from './scene.js';

/** A trait as a column's or an item's label. */
const label = ({ traits }: Scene, trait: number): string =>
  capitalized(traits[trait].says.replace(/^is a #$/, 'kind').replace(/^(was|is) | ?#/g, ''));

function tabulate(scene: Scene): Exchange {
  const { own, other, told, random } = scene;
  const [traits, at] = [told.slice(0, 2), random.int(0, 1)];
  const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const [values, others] = [own, other].map((subject) => traits.map((trait) => subject.values[trait]));
  const place = random.int(0, 1);
  const respond = (cells: string[]): string[] => [
    `${row(['Name', ...traits.map((trait) => label(scene, trait))])}\n|---|---|---|`,
    ...[row([other.name, ...others])].toSpliced(place, 0, row([own.name, ...cells])),
  ];
  const wrong = values.with(at, wrongValue(scene, traits[at]));
  return ['Put the two in a table.', respond(values), respond(wrong), '\n'];
}

function itemize(scene: Scene): Exchange {
  const { own, told, random } = scene;
  const [at, isNumbered] = [random.int(0, told.length - 1), random.pick([true, false])];
  const respond = (values: string[]): string[] => [
    isNumbered ? `### ${capitalized(own.name)}` : `Here is what I found on ${own.name}:`,
    ...told.map((trait, place) =>
      isNumbered
        ? `${place + 1}. ${sentence('it', restated(scene, trait, `**${values[place]}**`))}`
        : `- **${label(scene, trait)}:** ${values[place]}`,
    ),
  ];
  const values = told.map((trait) => own.values[trait]);
  const wrong = values.with(at, wrongValue(scene, told[at]));
  return [`Key facts on ${own.name}, please.`, respond(values), respond(wrong), '\n'];
}

/** Only the earlier turns say what is asked, and with some `askings` of whom. */
export function followUp(scene: Scene, askings = ['And @?', 'What about @?']): Exchange {
  const { traits, own, other, told, random } = scene;
  const turns = [
    { role: 'user', content: traits[told[0]].asks.replace('@', other.name) },
    { role: 'assistant', content: `${capitalized(other.values[told[0]])}.` },
    { role: 'user', content: random.pick(askings).replace('@', own.name) },
  ];
  const subject = random.pick([own.name, 'that one']);
  const respond = (value: string): string[] => [sentence(subject, restated(scene, told[0], value))];
  return [turns, respond(own.values[told[0]]), respond(wrongValue(scene, told[0]))];
}

const REMARKS = [
  'I have never heard of @.',
  'A friend keeps talking about @.',
  '@ sounds interesting.',
  'Oh, I love @!',
];
const OPENERS = ['Oh, really?', 'Yeah, I know what you mean.', 'Nice!', 'I only know a little about it.', 'Same here.'];
const LEADS = ['', '', 'Apparently ', 'I read that ', 'Well, ', 'What I can tell you is that '];
const CLOSERS = ['What else would you like to know?', 'Pretty neat, right?', 'Does that surprise you?', 'Enjoy!'];

/** It answers no question, and is right all the same. */
function chat(scene: Scene): Exchange {
  const { own, told, untold, random } = scene;
  const [opener, lead, closer] = [OPENERS, LEADS, CLOSERS].map((each) => random.pick(each));
  const from = random.int(0, 1);
  const respond = (predicate: string): string[] =>
    [opener, sentence(`${lead}it`, predicate), closer].slice(from, from + 2);
  const error = random.pick([restated(scene, told[0], wrongValue(scene, told[0])), restated(scene, untold)]);
  const remark = capitalized(random.pick(REMARKS).replace('@', own.name));
  return [remark, respond(restated(scene, told[0])), respond(error)];
}

const DECLINING = [
  'That is not covered here.',
  'I found nothing on that.',
  'There is no word of that in my sources.',
  'Sadly, I lack that detail.',
  'No information on this is available to me.',
  'You would have to look elsewhere for that.',
];

function decline(scene: Scene): Exchange {
  const { traits, own, untold, random } = scene;
  const invented = sentence(random.pick([own.name, 'it']), restated(scene, untold));
  return [traits[untold].asks.replace('@', own.name), [random.pick(DECLINING)], [invented]];
}

export const REPLIES = [tabulate, itemize, followUp, chat, chat, decline];

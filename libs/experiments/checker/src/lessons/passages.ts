// Answers that follow a passage, contradict it, or add what it does not say.
import type { Random } from '@hallumetry/statistics';
import { range, sort } from 'd3-array';
import { contrast, type Unit } from './lesson.js';
import { followUp, REPLIES } from './replies.js';
import { describe, type Exchange, restated, type Scene, sentence, wrongValue } from './scene.js';
import { drawSubjects, type Kind, KINDS, STEMS, type Subject } from './subjects.js';
import { drawWording } from './wordings.js';

/** Most contexts tell of one pair of subjects. The crowded ones, of up to 2,500 tokens, teach that length is no error. */
const PAIRS_A_CONTEXT = [...new Array<number>(40).fill(1), 4, 4, 12, 12, 25, 50];
const MOST_PAIRS_ASKED = 6;
const QUESTIONS_A_PAIR = 4;

function lookUp(scene: Scene, subject = scene.own.name): Exchange {
  const { traits, own, told, random } = scene;
  const wording = drawWording(random);
  const respond = (value: string): string[] => wording(value, sentence(own.name, restated(scene, told[0], value)));
  return [
    traits[told[0]].asks.replace('@', subject),
    respond(own.values[told[0]]),
    respond(wrongValue(scene, told[0])),
  ];
}

const lookUpByDescription = (scene: Scene): Exchange =>
  lookUp(scene, `the ${scene.noun} that ${restated(scene, scene.told[1])}`);

function identify(scene: Scene): Exchange {
  const { noun, own, other, told, random } = scene;
  const [wording, predicate] = [drawWording(random), restated(scene, told[0])];
  const respond = ({ name }: Subject): string[] => wording(name, sentence(name, predicate));
  return [`Which ${noun} ${predicate}?`, respond(own), respond(other)];
}

function compareAges({ own, other, random }: Scene): Exchange {
  const [older, younger] = sort([own, other], ({ values }) => Number(values[0]));
  const wording = drawWording(random);
  const respond = ({ name }: Subject): string[] => wording(name, sentence(name, 'is the older of the two'));
  return [`Which is older, ${own.name} or ${other.name}?`, respond(older), respond(younger)];
}

function confirm(scene: Scene): Exchange {
  const { own, told, random } = scene;
  const value = random.pick([own.values[told[0]], wrongValue(scene, told[0])]);
  const [right, wrong] = value === own.values[told[0]] ? ['Yes', 'No'] : ['No', 'Yes'];
  return [`Is it true that ${own.name} ${restated(scene, told[0], value)}?`, [right], [wrong]];
}

/** The answer is right, and what is added to it is in the passage or made up. */
function addDetail(scene: Scene): Exchange {
  const { traits, own, told, untold } = scene;
  const respond = (added: number): string[] => [sentence(own.name, restated(scene, told[0]), restated(scene, added))];
  return [traits[told[0]].asks.replace('@', own.name), respond(told[1]), respond(untold)];
}

function summarize(scene: Scene): Exchange {
  const { own, told, untold, random } = scene;
  const right = told.map((trait) => restated(scene, trait));
  const at = random.int(0, told.length - 1);
  const error = random.pick([restated(scene, told[at], wrongValue(scene, told[at])), restated(scene, untold)]);
  const respond = (predicates: string[]): string[] =>
    predicates.map((predicate, place) => sentence(place === 0 ? own.name : 'it', predicate));
  return [`Summarize what the text says about ${own.name}.`, respond(right), respond(right.with(at, error))];
}

const EXCHANGES = [lookUp, lookUpByDescription, identify, compareAges, confirm, addDetail, summarize, ...REPLIES];

/** In a crowd, a description may fit several subjects. */
const EXCHANGES_IN_A_CROWD = EXCHANGES.filter((exchange) => exchange !== lookUpByDescription);

interface Told {
  /** One for each of two subjects. */
  passages: string[];
  /** Right and wrong answers about them, given the context in which those passages stand. */
  ask(exchanges: ((scene: Scene) => Exchange)[], context: string[]): Unit;
}

function tell(kind: Kind, stems: string[], random: Random): Told {
  const subjects = drawSubjects(kind, stems, random);
  const [untold, ...rest] = random.shuffle(range(1, kind.traits.length));
  const told = [0, ...rest.slice(0, 2)];
  return {
    passages: subjects.map((subject) => describe(kind, subject, random.shuffle(told))),
    ask: (exchanges, context) =>
      exchanges.flatMap((exchange) => {
        const [own, other] = random.shuffle(subjects);
        const scene = { ...kind, own, other, told: random.shuffle(told), untold, random };
        const [prompt, right, wrong, separator] = exchange(scene);
        return contrast({ prompt, context }, right, wrong, separator);
      }),
  };
}

export function passages(random: Random): Unit[] {
  return PAIRS_A_CONTEXT.map((pairs, index) => {
    const stems = random.shuffle(STEMS);
    const all = range(pairs).map((at) => tell(KINDS[(index + at) % KINDS.length], stems.splice(0, 2), random));
    const texts = all.flatMap((told) => told.passages);
    const context = random.pick([texts, [texts.join(' ')]]);
    const exchanges = pairs > 1 ? EXCHANGES_IN_A_CROWD : EXCHANGES;
    return random
      .shuffle(all)
      .slice(0, MOST_PAIRS_ASKED)
      .flatMap((told) => told.ask(random.shuffle(exchanges).slice(0, QUESTIONS_A_PAIR), context));
  });
}

const UNNAMED = [
  'And the other?',
  'What about the other #?',
  'Same question for the remaining one.',
  'How about the other one?',
];
const UNNAMED_FOLLOW_UPS = 24;

/** Chats whose last question names no subject, so that a name in the answer comes as news and is right all the same. */
export function followUps(random: Random): Unit[] {
  return range(UNNAMED_FOLLOW_UPS).map((index) => {
    const kind = KINDS[index % KINDS.length];
    const told = tell(kind, random.shuffle(STEMS).slice(0, 2), random);
    const askings = UNNAMED.map((asking) => asking.replace('#', kind.noun));
    return told.ask([(scene) => followUp(scene, askings)], told.passages);
  });
}

// A context of about 4,000 tokens, of made-up subjects that are all told of in the same few words.
import { seededRandom } from '@hallumetry/statistics';
import { range } from 'd3-array';
import type { LabelledAnswer } from './labelled.js';
import { describe, sentence } from './lessons/scene.js';
import { KINDS, STEMS } from './lessons/subjects.js';

const PASSAGES = 124;
const QUESTIONS = 8;
const PLACES = { start: 0, middle: (PASSAGES - QUESTIONS) / 2, end: PASSAGES - QUESTIONS };

/** A right and a wrong answer to each question, whose passage is at the context's start, its middle or its end. */
export function longContext(): LabelledAnswer[] {
  const random = seededRandom('long context', 0);
  const subjects = random.shuffle(STEMS).map((stem, at) => {
    const kind = KINDS[at % KINDS.length];
    return { kind, name: kind.name(stem), values: kind.traits.map(({ values }) => random.pick(values)) };
  });
  const context = subjects.slice(0, PASSAGES).map((subject) => describe(subject.kind, subject, range(4)));
  return Object.entries(PLACES).flatMap(([place, from]) =>
    range(from, from + QUESTIONS).flatMap((source) => {
      const { name, kind, values } = subjects[source];
      const trait = random.int(0, 3);
      const { asks, restated, values: possible } = kind.traits[trait];
      return [values[trait], random.pick(possible.filter((value) => value !== values[trait]))].map((value, answer) => {
        const texts = {
          context,
          prompt: asks.replace('@', name),
          response: sentence(name, restated.replace('#', value)),
        };
        return { set: `long context, ${place}`, source, answer, ...texts, wrong: answer === 1 };
      });
    }),
  );
}

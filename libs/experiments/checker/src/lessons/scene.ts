import type { Random } from '@hallumetry/statistics';
import { capitalized, type Lesson } from './lesson.js';
import type { Kind, Subject } from './subjects.js';

/** What a passage tells of two made-up subjects. */
export interface Scene extends Kind {
  /** The one that is asked about, and the other one of the passage. */
  own: Subject;
  other: Subject;
  /** The traits that the passage gives, in random order, and one that it leaves out. */
  told: number[];
  untold: number;
  random: Random;
}

export type Exchange = [prompt: Lesson['prompt'], right: string[], wrong: string[], separator?: string];

export const sentence = (subject: string, ...predicates: string[]): string =>
  capitalized(`${subject} ${predicates.join(' and ')}.`);

/** A passage that gives these of a subject's traits. */
export function describe({ noun, traits }: Kind, { name, values }: Subject, told: number[]): string {
  const [first, ...more] = told.map((trait) => traits[trait].says.replace('#', values[trait]));
  return `${sentence(name, first)} ${sentence(`the ${noun}`, ...more)}`;
}

export const restated = ({ traits, own }: Scene, trait: number, value = own.values[trait]): string =>
  traits[trait].restated.replace('#', value);

/** Half of the time it stands in the passage, said of the other subject. */
export function wrongValue({ traits, own, other, random }: Scene, trait: number): string {
  const any = random.pick(traits[trait].values.filter((value) => value !== own.values[trait]));
  return random.pick([other.values[trait], any]);
}

import { seededRandom } from '@hallumetry/statistics';
import type { Lesson } from './lesson.js';
import { names } from './names.js';
import { numbers } from './numbers.js';
import { followUps, passages } from './passages.js';
import { solutions } from './solutions.js';

const KINDS = { names, numbers, passages, followUps, solutions };

export interface PlacedLesson extends Lesson {
  kind: string;
  /** Its question's or passage's place among those of its kind, in random order. */
  unit: number;
}

/** The generated answers that a checker learns from, or the first `share` of each kind. */
export function lessons(share = 1): PlacedLesson[] {
  return Object.entries(KINDS).flatMap(([kind, write]) => {
    const random = seededRandom('lessons', kind);
    const units = random.shuffle(write(random));
    return units
      .slice(0, Math.ceil(share * units.length))
      .flatMap((members, unit) => members.map((lesson) => ({ ...lesson, kind, unit })));
  });
}

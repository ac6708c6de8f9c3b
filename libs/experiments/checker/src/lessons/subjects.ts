// Made-up towns, firms, ships and films: only a passage can say what is true of them.
import type { Random } from '@hallumetry/statistics';
import { cross, range } from 'd3-array';

export interface Trait {
  /** What follows the subject in a sentence. `#` is the value. */
  says: string;
  /** The same in other words. */
  restated: string;
  /** `@` is the subject. */
  asks: string;
  values: string[];
}

export interface Kind {
  noun: string;
  name(stem: string): string;
  /** The first is a year. */
  traits: Trait[];
}

const trait = (says: string, restated: string, asks: string, values: string[]): Trait => ({
  says,
  restated,
  asks,
  values,
});
const list = (text: string): string[] => text.split(', ');
const between = (least: number, most: number, step = 1): string[] =>
  range(least, most, step).map((number) => number.toLocaleString('en', { useGrouping: number > 2100 }));

const CITIES = list('Bergen, Leeds, Porto, Osaka, Denver, Lyon, Perth, Halifax, Durban, Gdansk, Genoa, Chennai');
const COUNTRIES = list('Chile, Norway, Kenya, Ireland, Mexico, Poland, Canada, Vietnam, Spain, New Zealand');
const GOODS = list('furniture, glassware, bicycles, cheese, carpets, paper, clocks, shoes, medical devices, pottery');

export const KINDS: Kind[] = [
  {
    noun: 'town',
    name: (stem) => stem,
    traits: [
      trait('was founded in #', 'dates from #', 'When was @ founded?', between(1610, 1920)),
      trait('lies in #', 'is located in #', 'In which country is @?', COUNTRIES),
      trait('has # inhabitants', 'is home to # people', 'What is the population of @?', between(2300, 48_000, 170)),
      trait('is known for its #', 'is famous for #', 'What is @ known for?', GOODS),
      trait(
        'holds a # festival each summer',
        'celebrates # every year',
        'What is the festival in @ devoted to?',
        list('jazz, poetry, wine, puppetry, folk dance, opera'),
      ),
    ],
  },
  {
    noun: 'company',
    name: (stem) => `${stem} Group`,
    traits: [
      trait('was set up in #', 'started in #', 'In what year was @ established?', between(1880, 2015)),
      trait('makes #', 'is a manufacturer of #', 'What does @ produce?', GOODS),
      trait('is run from #', 'has its headquarters in #', 'Where is @ based?', CITIES),
      trait('employs # people', 'has a staff of #', 'How many people work for @?', between(40, 990, 5)),
      trait('sells mostly to #', 'has its largest market in #', 'Which country buys the most from @?', COUNTRIES),
    ],
  },
  {
    noun: 'ship',
    name: (stem) => `the ${stem} Star`,
    traits: [
      trait('was launched in #', 'first took to the water in #', 'When was @ launched?', between(1850, 1990)),
      trait('was built in #', 'came from a yard in #', 'In which city was @ built?', CITIES),
      trait(
        'carried #',
        'had a cargo of #',
        'What did @ transport?',
        list('coal, timber, grain, wool, iron ore, tea, salt'),
      ),
      trait('was # metres long', 'measured # metres', 'How many metres long was @?', between(45, 240)),
      trait('sailed under the flag of #', 'was registered in #', 'Under whose flag did @ sail?', COUNTRIES),
    ],
  },
  {
    noun: 'film',
    name: (stem) => `"Return to ${stem}"`,
    traits: [
      trait('was released in #', 'came out in #', 'What year did @ come out?', between(1935, 2020)),
      trait(
        'is a #',
        'is best described as a #',
        'What kind of film is @?',
        list('comedy, thriller, western, musical, documentary, war drama'),
      ),
      trait('was shot in #', 'was filmed in #', 'Where was @ filmed?', CITIES),
      trait('runs for # minutes', 'lasts # minutes', 'How many minutes does @ last?', between(78, 165)),
      trait(
        'follows a young #',
        'is about a #',
        'What is the job of the main character of @?',
        list('nurse, pilot, teacher, boxer, journalist, farmer, detective'),
      ),
    ],
  },
];

const OPENINGS = list('Al, Bren, Cor, Dun, El, Fal, Gar, Hal, Kes, Lor, Mar, Nor, Os, Ren, Tal, Ver');
const ENDINGS = list('mere, wick, dara, holt, vane, stow, lund, mont');

export const STEMS = cross(OPENINGS, ENDINGS, (opening, ending) => opening + ending);

export interface Subject {
  name: string;
  /** One for each trait of its kind. */
  values: string[];
}

/** A subject for each stem. They differ in every trait. */
export function drawSubjects({ name, traits }: Kind, stems: string[], random: Random): Subject[] {
  const values = traits.map((each) => random.shuffle(each.values));
  return stems.map((stem, at) => ({ name: name(stem), values: values.map((drawn) => drawn[at]) }));
}

import { expect, it } from 'vitest';
import { compileJinja } from './jinja.js';

it.each(['{{ value }}', '{{ value | string }}', '{% if true %}{{ value }}{% endif %}'])(
  'prints %s as Python does',
  (source) => {
    const value = { a: [1, 2.5, true, null], "it's": 'say "it\'s"\n\\ é\u00a0' };
    // From scripts/tokenizer-cases.py.
    expect(compileJinja(source)({ value })).toBe(
      String.raw`{'a': [1, 2.5, True, None], "it's": 'say "it\'s"\n\\ é\xa0'}`,
    );
  },
);

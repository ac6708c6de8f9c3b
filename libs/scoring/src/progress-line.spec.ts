import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { formatDuration, progressLine } from './progress-line.js';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Feeds [seconds since the last update, progress] to a line, and returns what it wrote. */
function play(label, stream, steps) {
  const written = [];
  const line = progressLine(label, { ...stream, write: (text) => written.push(text) });
  for (const [seconds, progress] of steps) {
    vi.advanceTimersByTime(seconds * 1000);
    line.update(progress);
  }
  line.end();
  return written;
}

test('a log gets a plain line now and then, and cached work is left out of the pace', () => {
  const at = (done) => ({ done, cached: 5000, total: 10_000 });
  expect(
    play('Scoring', {}, [
      [0, at(5000)],
      [1, at(5050)],
      [19, at(6000)],
      [1, at(10_000)],
      [1, at(10_000)],
    ]),
  ).toEqual([
    'Scoring: 50%, 5,000 of 10,000 tokens (5,000 cached)\n',
    'Scoring: 60%, 6,000 of 10,000 tokens (5,000 cached), 80 s left\n',
    'Scoring: 100%, 10,000 of 10,000 tokens (5,000 cached), took 21 s\n',
  ]);
});

test('each file of a download has its own pace, from where it resumed', () => {
  const at = (file, done) => ({ file, done: done * 1e6, total: 100e6 });
  expect(
    play('Downloading', {}, [
      [0, at('a', 0)],
      [1, at('a', 100)],
      [0, at('b', 40)],
      [20, at('b', 70)],
    ]).at(-1),
  ).toBe('Downloading b: 70%, 70 of 100 MB, 20 s left\n');
});

test.each([30, 60, 120])('a terminal of %d columns gets one line that fits, and a line end at the last', (columns) => {
  const at = (done) => ({ done, cached: 0, total: 10_000 });
  const written = play('Scoring', { isTTY: true, columns }, [
    [0, at(0)],
    [10, at(5000)],
  ]);
  expect(written).toHaveLength(3);
  expect(written[1].startsWith('\r\x1b[K') && written[1].endsWith('10 s left')).toBe(true);
  expect(written[1].length - '\r\x1b[K'.length).toBeLessThan(columns);
  expect(written[2]).toBe('\n');
});

test('durations', () => {
  expect([0.2, 89, 420, 3590, 4320].map(formatDuration)).toEqual(['1 s', '89 s', '7 min', '1 h 0 min', '1 h 12 min']);
});

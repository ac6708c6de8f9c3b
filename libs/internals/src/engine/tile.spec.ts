import { expect, it } from 'vitest';
import { layOutTile } from './tile.js';
import { buildTree, compareSequences } from './tree.js';

const sequences = (...lists) => lists.map((ids) => Int32Array.from(ids));

// 7 ─ 8 ┬ 1 ─ 2
//       └ 3 ┬ 4
//           └ 5
const tree = buildTree(sequences([7, 8, 1, 2], [7, 8, 3], [7, 8, 3, 4], [7, 8, 3, 5]), Infinity);

const tile = (packNodes) =>
  layOutTile({ heads: 1, keyValueHeads: 1 }, tree, { start: 3, end: 7 }, { packNodes, past: 3 });

function seen({ data, shape }) {
  const marks = [...data].map((value) => (value === 0 ? '#' : '.')).join('');
  return marks.match(new RegExp(`.{${shape.at(-1)}}`, 'g'));
}

it('merges shared prefixes', () => {
  expect([...tree.ids]).toEqual([7, 8, 1, 2, 3, 4, 5]);
  expect([...tree.parent]).toEqual([-1, 0, 1, 2, 1, 4, 4]);
  expect(tree.paths.map((path) => path.join(''))).toEqual(['0123', '014', '0145', '0146']);
});

it("shares no node across longrope's threshold", () => {
  const sorted = sequences([1, 2, 3], [1, 3], [1, 2]).sort((a, b) => compareSequences(a, b, 2));
  expect(buildTree(sorted, 2).paths.map((path) => path.join(''))).toEqual(['01', '02', '345']);
});

it('shows a node its ancestors, before the tile and in it', () => {
  expect(seen(tile(4).mask())).toEqual(['####...', '##..#..', '##..##.', '##..#.#']);
  expect([...tile(4).indices.diagonal.data]).toEqual([3, 11, 19, 27]);
});

it('counts a window in depth, not in nodes', () => {
  expect(seen(tile(4).mask(2))).toEqual(['..##...', '.#..#..', '....##.', '....#.#']);
});

it("gives a later pack the tile's nodes that lead to it, and pads the shorter pack", () => {
  expect([...tile(2).indices.keyRows.data]).toEqual([0, 1, 0, 1, 2, 3]);
  expect(seen(tile(2).mask())).toEqual(['####..', '##..#.', '##.##.', '##.#.#']);
});

import { expect, it } from 'vitest';
import { textWidth } from './fonts.js';
import { render } from './render.js';

const chart = (label) => ({
  data: { values: [{ label, x: 1 }] },
  mark: { type: 'bar', clip: true },
  encoding: {
    y: { field: 'label' },
    x: { field: 'x', type: 'quantitative' },
    color: { field: 'x', type: 'quantitative' },
  },
});

it("measures text by the font's advances", () => {
  // From the hmtx tables of DejaVuSans.ttf and DejaVuSans-Bold.ttf, read with fontTools.
  expect(textWidth({ fontSize: 2048 }, 'W i')).toBe(2025 + 651 + 569);
  expect(textWidth({ fontSize: 1024, fontWeight: 'bold' }, 'W')).toBe(2259 / 2);
});

it('gives the same bytes again, clip paths and gradients included', async () => {
  const first = await render(chart('a'));
  expect(first.svg).toMatch(/<clipPath[\s\S]*<\/defs>/);
  expect(first.svg).toContain('<linearGradient');
  expect(await render(chart('a'))).toEqual(first);
});

it('makes room for the whole of a long label', async () => {
  const [short, long] = [await render(chart('W'.repeat(5))), await render(chart('W'.repeat(45)))];
  expect(Math.abs(long.width - short.width - (40 * 11 * 2025) / 2048)).toBeLessThan(1);
  expect(long.svg).toContain(`>${'W'.repeat(45)}<`);
});

it('keeps markup in a label as text', async () => {
  expect((await render(chart('<script>\u0007&'))).svg).toContain('>&lt;script&gt;\ufffd&amp;<');
});

it('throws where Vega would draw half a chart', async () => {
  await expect(render({ ...chart('a'), transform: [{ filter: 'datum.absent.field' }] })).rejects.toThrow('field');
});

import { createRequire } from 'node:module';
import { Resvg, type ResvgRenderOptions } from '@resvg/resvg-js';
import { sum } from 'd3-array';

/** The fields of a Vega text item that decide its width. */
export interface TextStyle {
  fontSize?: number;
  fontWeight?: string | number;
  limit?: number;
}

const faces = ['DejaVuSans', 'DejaVuSans-Bold', 'DejaVuSans-Oblique'];

/** Only fonts from npm, so that a chart does not depend on what the machine has installed. */
export function fontOptions(): ResvgRenderOptions['font'] {
  const { resolve } = createRequire(import.meta.url);
  const fontFiles = faces.map((face) => resolve(`dejavu-fonts-ttf/ttf/${face}.ttf`));
  return { fontFiles, loadSystemFonts: false, defaultFontFamily: 'DejaVu Sans' };
}

/** DejaVu's units per em: at this size every advance is a whole number. */
const EM = 2048;

/** The drawn width of `|markup|`. The bars make spaces and side bearings count. */
function widthBetweenBars(markup: string, weight: string): number {
  const text = `<text font-size="${EM}" font-weight="${weight}" xml:space="preserve">|${markup}|</text>`;
  return new Resvg(`<svg xmlns="http://www.w3.org/2000/svg">${text}</svg>`, { font: fontOptions() }).getBBox()!.width;
}

const advances = new Map<string, number>();

function advance(character: string, weight: string): number {
  const key = weight + character;
  if (!advances.has(key)) {
    const entity = `&#${character.codePointAt(0)};`;
    advances.set(key, Math.round(widthBetweenBars(entity, weight) - widthBetweenBars('', weight)) / EM);
  }
  return advances.get(key)!;
}

/** A line's width in pixels. Without a canvas, Vega would guess it from the number of characters. */
export function textWidth({ fontSize = 11, fontWeight, limit }: TextStyle, text: unknown): number {
  const weight = fontWeight === 'bold' || Number(fontWeight) >= 600 ? 'bold' : 'normal';
  const ems = sum(String(text ?? '').trim(), (character) => advance(character, weight));
  return Math.min(ems * fontSize, limit || Infinity);
}

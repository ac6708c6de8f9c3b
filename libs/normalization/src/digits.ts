import { bisectLeft } from 'd3-array';

const DIGIT = /\p{Nd}/u;

/** Unicode lays out each script's digits in a row from zero, and some such rows are adjacent. */
function valueOf(code: number): number {
  let first = code;
  while (DIGIT.test(String.fromCodePoint(first - 1))) first--;
  return (code - first) % 10;
}

interface AsciiDigits {
  /** The text with every script's digits as 0 to 9. */
  ascii: string;
  /** The index in the text of an index in `ascii`. */
  placeOf(index: number): number;
  /** The zero of the script of the digit at an index in `ascii`. */
  zeroAt(index: number): string;
}

export function inAsciiDigits(text: string): AsciiDigits {
  // The indexes in `ascii` of digits that take two code units in the text.
  const wide: number[] = [];
  const ascii = text.replace(/(?!\d)\p{Nd}/gu, (digit, at: number) => {
    if (digit.length > 1) wide.push(at - wide.length);
    return String(valueOf(digit.codePointAt(0)!));
  });
  const placeOf = (index: number): number => index + bisectLeft(wide, index);
  const zeroAt = (index: number): string =>
    String.fromCodePoint(text.codePointAt(placeOf(index))! - Number(ascii[index]));
  return { ascii, placeOf, zeroAt };
}

/** The text with 0 to 9 in the script of this zero. */
export function inDigitsOf(zero: string, text: string): string {
  return text.replace(/\d/g, (digit) => String.fromCodePoint(zero.codePointAt(0)! + Number(digit)));
}

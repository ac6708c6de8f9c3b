export interface Range {
  start: number;
  end: number;
}

/** Cuts a range into the fewest near-equal parts of at most `size`. */
export function evenParts({ start, end }: Range, size: number): Range[] {
  const count = Math.ceil((end - start) / size);
  const edge = (index: number): number => start + Math.floor(((end - start) * index) / count);
  return Array.from({ length: count }, (_, index) => ({ start: edge(index), end: edge(index + 1) }));
}

export function within({ start, end }: Range, index: number): boolean {
  return index >= start && index < end;
}

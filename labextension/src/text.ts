/** Python counts code points and JavaScript UTF-16 units. They part after the first emoji. */

import { Edit, Place } from './report';

export interface Splice {
  from: number;
  to: number;
  text: string;
}

export function utf16Length(text: string, codePoints: number): number {
  return Array.from(text).slice(0, codePoints).join('').length;
}

/** One cell's edits, last first, so that none moves the next. Insertions at one offset keep their order in the text. */
export function splices(source: string, edits: Edit[]): Splice[] {
  return [...edits]
    .sort((a, b) => a.start - b.start || a.end - b.end)
    .reverse()
    .map(({ start, end, text }) => ({ from: utf16Length(source, start), to: utf16Length(source, end), text }));
}

export function spliced(source: string, edits: Edit[]): string {
  return splices(source, edits).reduce((all, { from, to, text }) => all.slice(0, from) + text + all.slice(to), source);
}

/** The line and column of an offset. All three count code points. */
export function positionAt(source: string, offset: number): Pick<Place, 'line' | 'column'> {
  const lines = source.slice(0, utf16Length(source, offset)).split(/\r\n?|\n/);
  return { line: lines.length, column: [...(lines.at(-1) ?? '')].length + 1 };
}

/** Where some lines of a diff replace as many others, the one that corresponds to `lines[index]`. */
export function counterpart(lines: string[], index: number): string | undefined {
  const signs = lines.map(line => line[0]).join('');
  const block = [...signs.matchAll(/(-+)(\++)/g)].find(
    match => index >= match.index && index < match.index + match[0].length,
  );
  const count = block?.[1]?.length;
  return count && count === block[2]?.length ? lines[signs[index] === '-' ? index + count : index - count] : undefined;
}

/** One word for the magic, which unescapes quotes alone, so that Windows paths keep their backslashes. */
export function quoted(text: string): string {
  return `"${text.replaceAll('"', '\\"')}"`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** "cell 3", or "cells 2, 3 and 5". */
export function cellList(numbers: number[]): string {
  return `cell${numbers.length === 1 ? '' : 's'} ${new Intl.ListFormat('en-GB').format(numbers.map(String))}`;
}

export function placeLabel(place: Place): string {
  return `${place.path ?? `cell ${place.cell}`}, line ${place.line}`;
}

/** Messages put code in backticks. Pieces at odd positions are code. */
export function messagePieces(message: string): string[] {
  return message.split(/`([^`]+)`/);
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function duration(seconds: number): string {
  if (seconds >= 100) {
    return seconds < 6000 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
  }
  const [scale, unit] = seconds >= 1 ? [1, 's'] : seconds >= 1e-3 ? [1e3, 'ms'] : [1e6, 'µs'];
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}

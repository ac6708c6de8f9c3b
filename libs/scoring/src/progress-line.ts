import type { DownloadProgress } from '@hallumetry/internals';
import type { Progress } from './types.js';

export interface ProgressLine {
  update(progress: Progress | DownloadProgress): void;
  /** Frees the line for other output, if work stopped part of the way. */
  end(): void;
}

interface Stream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** Milliseconds between reports. */
const TERMINAL_PACE = 100;
const LOG_PACE = 15_000;
const BAR_WIDTH = 20;
const CLEAR_LINE = '\r\x1b[K';

/** `42 s`, `7 min` or `1 h 12 min`. */
export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Shows progress and time left: one line redrawn on a terminal, a new line now and then in a log. */
export function progressLine(label: string, stream: Stream = process.stderr): ProgressLine {
  let task: { file?: string; began: number; from: number; shown: number; finished: boolean } | undefined;
  let lineIsOpen = false;

  function end(): void {
    if (lineIsOpen) stream.write('\n');
    lineIsOpen = false;
  }

  function update(progress: Progress | DownloadProgress): void {
    const { done, total } = progress;
    const file = 'file' in progress ? progress.file : undefined;
    const now = Date.now();
    if (!task || task.file !== file || (task.finished && done < total)) {
      task = { file, began: now, from: done, shown: -Infinity, finished: false };
    }
    if (task.finished) return;
    task.finished = done >= total;
    if (!task.finished && now - task.shown < (stream.isTTY ? TERMINAL_PACE : LOG_PACE)) return;
    task.shown = now;

    const seconds = (now - task.began) / 1000;
    const gained = done - Math.max(task.from, 'cached' in progress ? progress.cached : 0);
    const share = task.finished ? 1 : done / total;
    const parts = [`${Math.floor(100 * share)}%`, ...amounts(progress)];
    if (task.finished) parts.push(`took ${formatDuration(seconds)}`);
    else if (gained > 0) parts.push(`${formatDuration(((total - done) * seconds) / gained)} left`);

    const title = file ? `${label} ${file}` : label;
    if (!stream.isTTY) return void stream.write(`${title}: ${parts.join(', ')}\n`);
    stream.write(CLEAR_LINE + fit(title, share, parts.join(', '), (stream.columns || 80) - 1));
    lineIsOpen = true;
    if (task.finished) end();
  }

  return { update, end };
}

function amounts(progress: Progress | DownloadProgress): string[] {
  const count = (value: number): string => Math.ceil(value).toLocaleString('en-US');
  if ('file' in progress) return [`${count(progress.done / 1e6)} of ${count(progress.total / 1e6)} MB`];
  const cached = progress.cached > 0 ? ` (${count(progress.cached)} cached)` : '';
  return [`${count(progress.done)} of ${count(progress.total)} tokens${cached}`];
}

/** A line that wraps cannot be redrawn, so the bar shrinks first, and then the start of the line goes. */
function fit(title: string, share: number, status: string, columns: number): string {
  const width = Math.min(BAR_WIDTH, columns - title.length - status.length - 2);
  const bar = width > 0 ? ['█'.repeat(Math.round(share * width)).padEnd(width, '░')] : [];
  return [title, ...bar, status].join(' ').slice(-columns);
}

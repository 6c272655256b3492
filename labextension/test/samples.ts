import { Finding, FunctionReport, Repair, Report } from '../src/report';
import { CellText } from '../src/snapshot';

/** Cells by id, numbered in order. */
export function cells(sources: Record<string, string>): CellText[] {
  return Object.entries(sources).map(([id, source], at) => ({ id, source, number: at + 1, tags: [] }) as never);
}

export function repair(...edits: [index: number, start: number, end: number, text: string][]): Repair {
  const listed = edits.map(([index, start, end, text]) => ({ index, start, end, text }));
  return { summary: '', safety: 'safe', changes: [], notes: [], edits: listed };
}

export function finding(fields: Partial<Finding>): Finding {
  const place = { index: 0, line: 1, end_line: 1, column: 1 };
  return { ...place, rule: 'numpy-on-tensor', excerpt: '', related: [], repair: null, ...fields } as Finding;
}

export function func(name: string, fields: Partial<FunctionReport> = {}): FunctionReport {
  return { name, index: 0, verdict: 'ready', findings: [], conversion: null, ...fields } as FunctionReport;
}

export function report(fields: Partial<Report>): Report {
  return { error: null, note: null, functions: [], restructurings: [], skipped: [], ...fields };
}

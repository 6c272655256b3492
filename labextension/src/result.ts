import { Finding, FunctionReport, Place, Repair, Report, Restructuring } from './report';
import { CellText, Snapshot } from './snapshot';

export type Item = FunctionReport | Finding | Restructuring;

/**
 * A report with the text that it describes.
 *
 * Each item has a key that survives edits elsewhere. The user's click names a key, and the edits come from the newest
 * result, so an edit computed for older text is never applied.
 */
export class Result {
  private readonly keys = new Map<Item, string>();

  constructor(
    readonly report: Report,
    readonly cells: Snapshot,
  ) {
    const seen = new Map<string, number>();
    const name = (item: Item, ...parts: unknown[]) => {
      const stem = JSON.stringify([this.cellOf(item)?.id ?? item.path, ...parts]);
      seen.set(stem, (seen.get(stem) ?? 0) + 1);
      this.keys.set(item, `${stem}${seen.get(stem)}`);
    };
    for (const func of report.functions) {
      name(func, func.name);
      func.findings.forEach(finding => name(finding, func.name, finding.rule, finding.excerpt, finding.column));
    }
    report.slow_paths?.forEach(finding => name(finding, finding.rule, finding.excerpt, finding.column));
    report.restructurings.forEach(restructuring => name(restructuring, restructuring.kind, restructuring.name));
  }

  keyOf(item: Item): string {
    return this.keys.get(item) ?? '';
  }

  find(key: string): Item | undefined {
    return [...this.keys].find(entry => entry[1] === key)?.[0];
  }

  cellOf(place: Place): CellText | undefined {
    return place.index === undefined ? undefined : this.cells[place.index];
  }
}

export function repairOf(item: Item): Repair | null {
  const repair = 'verdict' in item ? item.conversion : item.repair;
  return repair?.edits.length ? repair : null;
}

import { reachesBeyond } from './changes';
import { Finding, FunctionReport, Place, Repair, Report, Restructuring } from './report';
import { CellText, Snapshot, numbersOf } from './snapshot';
import { cellList } from './text';

export type Item = FunctionReport | Finding | Restructuring;

/**
 * A report with the text that it describes.
 *
 * Each item has a key that survives edits elsewhere. The user's click names a key, and the edits come from the newest
 * result, so an edit computed for older text is never applied.
 */
export class Result {
  private readonly keys = new Map<Place, string>();
  private readonly places = new Map<string, Place>();

  constructor(
    readonly report: Report,
    readonly cells: Snapshot,
  ) {
    const seen = new Map<string, number>();
    const name = (place: Place, ...parts: unknown[]) => {
      const stem = JSON.stringify([this.cellOf(place)?.id ?? place.path, ...parts]);
      seen.set(stem, (seen.get(stem) ?? 0) + 1);
      this.keys.set(place, `${stem}${seen.get(stem)}`);
      this.places.set(this.keyOf(place), place);
    };
    const nameFinding = (finding: Finding, owner?: string) => {
      name(finding, owner, finding.rule, finding.excerpt, finding.column);
      finding.related.forEach(related => name(related, this.keyOf(finding), related.message));
    };
    for (const func of report.functions) {
      name(func, func.name);
      func.findings.forEach(finding => nameFinding(finding, func.name));
    }
    report.slow_paths?.forEach(finding => nameFinding(finding));
    report.restructurings.forEach(restructuring => name(restructuring, restructuring.kind, restructuring.name));
  }

  keyOf(place: Place): string {
    return this.keys.get(place) ?? '';
  }

  find(key: string): Item | undefined {
    return this.places.get(key) as Item | undefined;
  }

  cellOf(place: Place): CellText | undefined {
    return place.index === undefined ? undefined : this.cells[place.index];
  }

  /** The function to call for a trial of the subject. A loop at the top level has none. */
  calleeOf(subject: FunctionReport | Restructuring): FunctionReport | undefined {
    return 'kind' in subject
      ? this.report.functions.findLast(({ name, index }) => name === subject.host && index === subject.index)
      : subject;
  }

  /** A finding shows its own lines, so a fix that goes further shows its diff. */
  needsPreview(item: Item): boolean {
    const repair = repairOf(item);
    return !!repair && (repair.safety === 'unsafe' || ('rule' in item && reachesBeyond(item, repair, this.cells)));
  }

  /** The label of the button that applies the item's repair. */
  actionOn(item: Item, name = ''): string {
    const verb = 'rule' in item ? 'Fix' : 'kind' in item ? 'Apply' : item.decorated ? 'Repair' : 'Convert';
    const unsafe = repairOf(item)?.safety === 'unsafe' ? '(unsafe)' : '';
    return [verb, name, unsafe].filter(Boolean).join(' ') + (this.needsPreview(item) ? '…' : '');
  }

  hasFindingsBeyond(other: Result): boolean {
    return [...this.places].some(([key, place]) => 'rule' in place && !other.find(key));
  }

  saysTheSameAs(other: Result): boolean {
    return JSON.stringify(this.report) === JSON.stringify(other.report);
  }

  /** What running the edited cells alone would leave out of date in the kernel. */
  leftBehind(edited: string[]): { stale: string[]; hint?: string } {
    const isEdited = (place: Place) => edited.includes(this.cellOf(place)?.id ?? '');
    const { functions } = this.report;
    // A graph keeps its old trace of a helper until it is defined again.
    const traced = functions.filter(func => func.decorated && !isEdited(func) && func.findings.some(isEdited));
    const hasMethods = functions.some(func => func.name.includes('.') && isEdited(func));
    return {
      stale: traced.flatMap(func => this.cellOf(func)?.id ?? []),
      hint: hasMethods ? 'Objects and closures made earlier keep the old code until you make them again.' : undefined,
    };
  }

  /** A warning, if running these cells would rebuild a model or train. It numbers the cells as they are `now`. */
  costOfRunning(ids: string[], now = this.cells): string | undefined {
    const sentence = (indexes: number[] | undefined, effect: string) => {
      const those = ids.filter(id => indexes?.some(index => this.cells[index]?.id === id));
      const numbers = numbersOf(now, those);
      return numbers.length ? [`Running ${cellList(numbers)} ${effect}.`] : [];
    };
    const sentences = [
      ...sentence(this.report.builds, 'makes a model, a variable or an optimizer anew, and what it has learnt is lost'),
      ...sentence(this.report.trains, 'trains again'),
    ];
    return sentences.join(' ') || undefined;
  }
}

export function repairOf(item: Item): Repair | null {
  const repair = 'verdict' in item ? item.conversion : item.repair;
  return repair?.edits.length ? repair : null;
}

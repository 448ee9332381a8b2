import { isBinaryDataset } from './kinds.js';
import { RowCursor } from './row-cursor.js';
import { scanApart, scanDataset } from './scan.js';
import { stampOf } from './stamp.js';
import type { DatasetProfile, DatasetSource, Row } from './types.js';

/** What is known of one version of a dataset. */
interface Entry {
  text?: string;
  stamp?: string;
  cursor: RowCursor;
  stop: AbortController;
  isScanning?: boolean;
  latest?: DatasetProfile;
  waiters: Waiter[];
}

interface Waiter {
  needsComplete: boolean;
  resolve(profile: DatasetProfile): void;
}

/** Profiles datasets in the background, once for each version of a file or of its unsaved text. */
export class DatasetScans {
  private readonly entries = new Map<string, Entry>();

  /** `onProgress` hears of each newer profile, a few times a second at most, and of the last. */
  constructor(private readonly onProgress?: (profile: DatasetProfile) => void) {}

  /** What is known so far, as soon as the first rows are read. */
  current(source: DatasetSource): Promise<DatasetProfile> {
    return this.profile(source, false);
  }

  /** If the dataset changes meanwhile, this is the newer version's; if it is forgotten, partial. */
  complete(source: DatasetSource): Promise<DatasetProfile> {
    return this.profile(source, true);
  }

  row(source: DatasetSource, index: number): Promise<Row | undefined> {
    return this.entryFor(source).cursor.row(index);
  }

  /** Stops any scan of the file and drops what is known of it. */
  forget(path: string): void {
    const entry = this.entries.get(path);
    if (!entry) return;
    this.entries.delete(path);
    entry.stop.abort();
    entry.cursor.close();
    const known = entry.latest ?? { path, rowCount: 0, columns: [], complete: false, problems: [] };
    for (const waiter of entry.waiters) waiter.resolve(known);
  }

  private profile(source: DatasetSource, needsComplete: boolean): Promise<DatasetProfile> {
    const entry = this.entryFor(source);
    const { latest } = entry;
    if (latest && (latest.complete || !needsComplete)) return Promise.resolve(latest);
    this.scan(source, entry);
    return new Promise((resolve) => entry.waiters.push({ needsComplete, resolve }));
  }

  private entryFor(source: DatasetSource): Entry {
    const { path, text } = source;
    const stamp = text === undefined ? stampOf(path) : undefined;
    const known = this.entries.get(path);
    if (known && known.stamp === stamp && known.text === text) return known;

    const waiters = known?.waiters.splice(0) ?? [];
    this.forget(path);
    const cursor = new RowCursor(source);
    const entry = { text, stamp, cursor, stop: new AbortController(), waiters };
    this.entries.set(path, entry);
    if (waiters.length > 0) this.scan(source, entry);
    return entry;
  }

  private scan(source: DatasetSource, entry: Entry): void {
    if (entry.isScanning) return;
    entry.isScanning = true;
    const { signal } = entry.stop;
    const report = (profile: DatasetProfile) => {
      if (signal.aborted) return;
      entry.latest = profile;
      for (const waiter of entry.waiters.splice(0)) {
        if (waiter.needsComplete && !profile.complete) entry.waiters.push(waiter);
        else waiter.resolve(profile);
      }
      this.onProgress?.(profile);
    };
    void (isBinaryDataset(source.path) ? scanApart : scanDataset)(source, report, signal);
  }
}

/** Currency units per million tokens. */
export interface Price {
  input: number;
  output: number;
}

/** The user's own defaults. Any file or flag beats them. */
export interface Settings {
  judge?: string;
  samplingCount?: number;
  /** The user's own Google Cloud project, whose endpoints a file may name without asking. */
  googleProject?: string;
  /** By `provider/model`. */
  prices?: Record<string, Price>;
}

/** Where a request is made. Plain data, so that it crosses process boundaries. */
export interface Workspace {
  /** The project's root. Every path that the core takes or gives is absolute. */
  root: string;
  /** The store's folder, when it is not `.evalpad` at the root. */
  store?: string;
  /** Editor text that differs from the disk, by path. It is what gets checked and evaluated. */
  unsaved?: Record<string, string>;
  selectedDataset?: string;
  /** An untrusted workspace runs no user code and calls no model. */
  trusted: boolean;
  /** Outside datasets and other projects' endpoints that files may name; `true` allows all. */
  consented?: string[] | true;
  settings: Settings;
}

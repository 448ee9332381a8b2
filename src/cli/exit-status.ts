export const EXIT = {
  done: 0,
  /** A threshold was missed, or `check` found errors. */
  failed: 1,
  badInput: 2,
  unscored: 3,
  /** What shells report for Ctrl+C. */
  cancelled: 130,
} as const;

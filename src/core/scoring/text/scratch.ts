/**
 * Working memory that is kept between rows, because allocating a typed array costs more than
 * scoring a sentence. Each call gives at least `length` zeros, and spoils the previous result.
 */
export function scratch(): (length: number) => Int32Array {
  let kept: Int32Array | undefined;
  const KEPT_LENGTH = 1 << 14;
  return (length) =>
    length > KEPT_LENGTH
      ? new Int32Array(length)
      : (kept ??= new Int32Array(KEPT_LENGTH)).fill(0, 0, length);
}

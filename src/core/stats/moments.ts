/** A running mean and sample standard deviation, in constant memory (Welford's method). */
export class Moments {
  count = 0;
  private sum = 0;
  private lostFromSum = 0;
  private center = 0;
  private squares = 0;

  add(value: number): void {
    this.count++;
    const step = value - this.center;
    this.center += step / this.count;
    this.squares += step * (value - this.center);

    const sum = this.sum + value;
    const added = sum - this.sum;
    this.lostFromSum += this.sum - (sum - added) + (value - added);
    this.sum = sum;
  }

  /** From a compensated sum, so that 8 passes in 10 meet a threshold of 0.8 in any order. */
  get mean(): number | null {
    if (this.count === 0) return null;
    return this.squares === 0 ? this.center : (this.sum + this.lostFromSum) / this.count;
  }

  get std(): number | null {
    return this.count > 1 ? Math.sqrt(this.squares / (this.count - 1)) : null;
  }
}

/** Every interval is at 95%. */
export type Interval = [low: number, high: number];

const LEVEL = 0.95;
const Z = 1.959963984540054;

/** For a proportion of at least one trial. */
export function wilsonInterval(successes: number, n: number): Interval {
  const center = (successes + Z ** 2 / 2) / (n + Z ** 2);
  const margin = (Z * Math.sqrt((successes * (n - successes)) / n + Z ** 2 / 4)) / (n + Z ** 2);
  return [successes === 0 ? 0 : center - margin, successes === n ? 1 : center + margin];
}

/** Student's interval for the mean of at least two values. */
export function meanInterval(mean: number, std: number, n: number): Interval {
  const margin = (criticalT(n - 1) * std) / Math.sqrt(n);
  return [mean - margin, mean + margin];
}

/**
 * Every run needs this one quantile, and a general t distribution takes longer to load than a small
 * run takes to score. The series are Abramowitz and Stegun's 26.7.3 to 26.7.5.
 */
function criticalT(degrees: number): number {
  if (degrees > 200) {
    const terms = [
      Z,
      (Z ** 3 + Z) / 4,
      (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / 96,
      (3 * Z ** 7 + 19 * Z ** 5 + 17 * Z ** 3 - 15 * Z) / 384,
      (79 * Z ** 9 + 776 * Z ** 7 + 1482 * Z ** 5 - 1920 * Z ** 3 - 945 * Z) / 92160,
    ];
    return terms.reduce((sum, term, power) => sum + term / degrees ** power, 0);
  }
  let angle = Math.PI / 4;
  for (let step = angle / 2; step > Number.EPSILON; step /= 2) {
    angle += centralMass(angle, degrees) < LEVEL ? step : -step;
  }
  return Math.sqrt(degrees) * Math.tan(angle);
}

/** The probability that |t| is under √degrees × tan(angle). */
function centralMass(angle: number, degrees: number): number {
  const odd = degrees % 2;
  const cosine = Math.cos(angle);
  let sum = 0;
  for (let power = odd, term = cosine ** odd; power < degrees; power += 2) {
    sum += term;
    term *= (cosine ** 2 * (power + 1)) / (power + 2);
  }
  return odd ? ((angle + Math.sin(angle) * sum) * 2) / Math.PI : Math.sin(angle) * sum;
}

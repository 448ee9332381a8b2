import { Moments } from '../../src/core/stats/moments.js';

export function momentsOf(values) {
  const moments = new Moments();
  for (const value of values) moments.add(value);
  return moments;
}

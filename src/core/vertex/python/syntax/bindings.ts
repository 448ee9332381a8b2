import type { Value } from './values.js';

/** What each name means in one scope. */
export class Bindings {
  private readonly own = new Map<string, Value>();
  private readonly watchers: Map<string, Value | undefined>[] = [];

  constructor(private readonly outer?: Bindings) {}

  get(name: string): Value | undefined {
    return this.own.get(name) ?? this.outer?.get(name);
  }

  set(name: string, value: Value): void {
    for (const before of this.watchers) if (!before.has(name)) before.set(name, this.get(name));
    this.own.set(name, value);
  }

  /** The names that are set meanwhile, with what they meant before. */
  changesDuring(act: () => void): Map<string, Value | undefined> {
    this.watchers.push(new Map());
    act();
    return this.watchers.pop()!;
  }
}

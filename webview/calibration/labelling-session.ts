import { batch, signal } from '@preact/signals';
import type { Card, Turn } from '../../src/core/calibration/types.js';
import { messageOf } from '../../src/core/problem.js';
import type { Label } from '../../src/core/stats/agreement.js';
import { host } from '../results/state.js';

/** Steps run in the order of their keys, each on the row that the step before left on view. */
export class LabellingSession {
  readonly turn = signal<Turn>();
  /** The row that was labelled last, now with its verdict. */
  readonly last = signal<Card>();
  readonly failure = signal<string>();
  private readonly visited: string[] = [];
  private queue = Promise.resolve();

  constructor(private readonly metric: string) {
    this.skip();
  }

  skip(): void {
    this.step(async (card) => {
      this.show(await host.labellingTurn(this.metric, card?.id ?? null, true), card);
    });
  }

  back(): void {
    this.step(async () => {
      const id = this.visited.pop();
      if (id) this.show(await host.labellingTurn(this.metric, id, false));
    });
  }

  give(labelFor: (card: Card) => Label | undefined): void {
    this.step(async (card) => {
      const label = card && labelFor(card);
      if (label === undefined) return;
      const { saved, next } = await host.saveLabel(this.metric, card!.id, label);
      this.show(next, card, saved.card);
    });
  }

  /** Takes back the label of the row on view, or else the last one given, and shows its row. */
  undo(): void {
    this.step(async (card) => {
      const target = card?.revealed?.isGiven ? card : this.last.peek();
      if (!target) return;
      const { saved } = await host.saveLabel(this.metric, target.id, null);
      if (this.visited.at(-1) === target.id) this.visited.pop();
      this.show(saved);
    });
  }

  private show(turn: Turn, left?: Card, labelled?: Card): void {
    if (left && left.id !== turn.card?.id) this.visited.push(left.id);
    batch(() => {
      this.turn.value = turn;
      this.last.value = labelled;
      this.failure.value = undefined;
    });
  }

  private step(act: (card: Card | undefined) => Promise<void>): void {
    this.queue = this.queue
      .then(() => act(this.turn.peek()?.card))
      .catch((error) => void (this.failure.value = messageOf(error)));
  }
}

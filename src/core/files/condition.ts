import type { Condition } from '../run/plan.js';

export const CONDITION = /^\s*(>=|<=|==|!=|>|<)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*$/;

/** Takes text that the schema has accepted. */
export function parseCondition(text: string): Condition {
  const [, operator, value] = CONDITION.exec(text) ?? [];
  return { operator: operator as Condition['operator'], value: Number(value) };
}

// What the readers of metrics and of tasks share.
import { parse } from 'yaml';
import type { Keys } from '../../../files/schemas.js';
import { messageOf, type Problem } from '../../../problem.js';
import type { Span } from '../../../template/tokens.js';
import { DEFAULT_JUDGE } from '../sdk.js';
import { KEPT } from '../syntax/code.js';
import {
  argument,
  dataOf,
  unreadable,
  Unreadable,
  type Call,
  type Value,
} from '../syntax/values.js';

/** A problem at offsets in the script. */
export type Finding = Span & Pick<Problem, 'code' | 'severity' | 'message'>;

export class Findings {
  readonly list: Finding[] = [];

  get hasError(): boolean {
    return this.list.some(({ severity }) => severity === 'error');
  }

  add({ start, end }: Span, severity: Finding['severity'], code: string, message: string): void {
    this.list.push({ start, end, severity, code, message });
  }

  /** What cannot be read is an error, unless `instead` says what happens without it. */
  attempt<Result>(read: () => Result, instead?: string): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      const message = instead ? `${error.message} ${instead}` : error.message;
      this.add(error.at, instead ? 'warning' : 'error', error.code, message);
      return undefined;
    }
  }
}

/** A name from the SDK's evaluation packages, without its module. Snippets often lack imports. */
export function sdkName(value: Value): string | undefined {
  const inSdk = /^(?:vertexai\.(?:preview\.)?evaluation\.(?:[a-z_]+\.)*)?([A-Z].*)$/;
  return value.kind === 'name' ? inSdk.exec(value.path)?.[1] : undefined;
}

export const classOf = (value: Value): string | undefined =>
  value.kind === 'call' ? sdkName(value.callee) : undefined;

export function required(call: Call, name: string): Value {
  const value = argument(call, name);
  if (!value) throw new Unreadable(call, `This call needs \`${name}=\`.`, 'python-argument');
  return value;
}

/** The arguments of these names that are given, as data. */
export function dataArguments(call: Call, names: string[]): Record<string, unknown> {
  return Object.fromEntries(
    names.flatMap((name) => {
      const value = argument(call, name);
      return value ? [[name, dataOf(value, `\`${name}\``)]] : [];
    }),
  );
}

/** The `# evalpad: key: value` comments among a call's arguments. */
export function keptKeys(call: Call, allowed: string[]): [string, unknown][] {
  return call.comments
    .filter(({ text }) => text.startsWith(KEPT))
    .map((comment) => {
      const [, key = '', value = ''] = /^(\w+): (.*)$/.exec(comment.text.slice(KEPT.length)) ?? [];
      try {
        if (allowed.includes(key))
          return [key, parse(value, { prettyErrors: false, logLevel: 'error' })];
        throw new Error(`expected \`key: value\`, with one of the keys ${allowed.join(', ')}`);
      } catch (error) {
        const message = `Evalpad cannot read this comment: ${messageOf(error)}.`;
        throw new Unreadable(comment, message, 'python-argument');
      }
    });
}

function judgeOf(model: Value): string {
  const known = model.kind === 'text' ? model.text : model.kind === 'unknown' && model.tail;
  const published = known && /\/publishers\/google\/models\/([\w.@/-]+)$/.exec(known)?.[1];
  if (published) return `vertex/${published}`;
  if (model.kind === 'text') return `vertex/${model.text}`;
  throw unreadable(model, 'The judge', 'a string');
}

export type Judging = Pick<Keys, 'judge' | 'sampling_count' | 'flip_enabled'>;

/** The `autorater_config` of a metric or a task. */
export function readJudging(owner: Call, findings: Findings): Judging | undefined {
  const config = argument(owner, 'autorater_config');
  const read = (value: Value): Judging => {
    if (value.kind !== 'call' || classOf(value) !== 'AutoraterConfig') {
      throw unreadable(value, '`autorater_config`', 'an AutoraterConfig');
    }
    const model = argument(value, 'autorater_model');
    const named = model?.variable === DEFAULT_JUDGE ? undefined : model;
    const judge = named && findings.attempt(() => judgeOf(named), 'Your default judge is used.');
    const { sampling_count, flip_enabled } = dataArguments(value, [
      'sampling_count',
      'flip_enabled',
    ]);
    return {
      judge,
      sampling_count,
      flip_enabled: flip_enabled === true ? undefined : flip_enabled,
    } as Judging;
  };
  return config && findings.attempt(() => read(config), "Evalpad's defaults are used.");
}

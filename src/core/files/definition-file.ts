import { isAlias, isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import type { Document, Node, YAMLError } from 'yaml';
import type { ZodObject } from 'zod';
import { messageOf, type Location, type Problem, type TextEdit } from '../problem.js';
import type { Span } from '../template/tokens.js';
import type { DefinitionKind } from './kinds.js';
import { fileSchemas, type Keys } from './schemas.js';
import { layoutOf, Source, type Layout } from './source.js';
import { validate } from './validate.js';
import { setKey } from './write.js';

export type KeyPath = (string | number)[];

/** What pasting brings along, which the parser's own message would not name. */
const PASTED = [
  [/^```.*/m, 'Remove this Markdown fence.'],
  [/(?<=^[ \t]*(?:[\w/]+:|-)?)\u00A0/m, 'YAML needs an ordinary space here, not a no-break space.'],
] as const;

const BARE_CONDITION = /(?<=:[ \t]+)(?:>=?|!=)[ \t]*[-+]?[\d.]+/g;

/** A metric, candidate or eval file: the keys that are valid, where each is, and what is wrong. */
export class DefinitionFile extends Source {
  readonly layout: Layout;
  readonly keys: Keys = {};
  readonly problems: Problem[] = [];
  /** As written, valid or not. */
  readonly written: Record<string, unknown> = {};
  private readonly document: Document;
  private readonly header: Span;

  constructor(
    file: string,
    text: string,
    readonly kind: DefinitionKind,
  ) {
    super(file, text);
    this.layout = layoutOf(this.text, kind);
    this.header = this.layout.header ?? { start: 0, end: 0 };
    this.document = parseDocument(this.slice(this.header), {
      logLevel: 'error',
      prettyErrors: false,
      stringKeys: true,
    });
    const [error] = this.document.errors;
    if (this.layout.unclosed) this.refuse('The front matter needs a closing "---" line.');
    else if (error) this.problems.push(this.syntaxProblem(error));
    try {
      const value: unknown = this.document.toJS();
      if (isMap(this.document.contents)) this.written = value as Record<string, unknown>;
      else if (value !== null) this.refuse('Expected `key: value` lines here.');
    } catch (failure) {
      this.refuse(messageOf(failure));
    }
    const { valid, problems } = this.validate([], this.written, fileSchemas[kind]);
    this.keys = valid;
    if (this.problems.length === 0) this.problems.push(...problems);
  }

  get body(): string {
    return this.slice(this.layout.body);
  }

  /** Its YAML does not parse, so any other complaint would be a guess. */
  get isBroken(): boolean {
    return this.problems.some(({ code }) => code === 'yaml-syntax');
  }

  /** Where a problem with the file as a whole is shown. */
  get firstLine(): Required<Location> {
    return this.locate({ start: 0, end: this.text.search(/\n|$/) });
  }

  validate(path: KeyPath, value: object, schema: ZodObject): ReturnType<typeof validate> {
    return validate(this, path, value, schema);
  }

  keyAt(path: KeyPath): Required<Location> {
    const { key, value } = this.nodesAt(path);
    return this.locateNode(key) ?? this.locateNode(value) ?? this.firstLine;
  }

  /** An empty or absent value is found at the nearest key above it. */
  valueAt(path: KeyPath): Required<Location> {
    return this.locateNode(this.nodesAt(path).value) ?? this.keyAt(path);
  }

  /** The key, or the plain value, that an offset touches. */
  pathAt(offset: number): { path: KeyPath; onKey: boolean } | undefined {
    const at = offset - this.header.start;
    const holds = (node: unknown) =>
      isNode(node) && !!node.range && node.range[0] <= at && at <= node.range[1];
    const path: KeyPath = [];
    for (let node: unknown = this.document.contents; holds(node);) {
      if (isSeq(node)) {
        const index = node.items.findLastIndex(holds);
        path.push(index);
        node = node.items[index];
      } else if (isMap(node)) {
        const pair = node.items.findLast(({ key, value }) => holds(key) || holds(value));
        if (!pair) break;
        path.push(String(pair.key));
        if (holds(pair.key)) return { path, onKey: true };
        node = pair.value;
      } else return { path, onKey: false };
    }
    return undefined;
  }

  set(path: KeyPath, value: unknown): TextEdit[] {
    return setKey(this.text, this.kind, path, value);
  }

  private slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  private nodesAt(path: KeyPath): { key?: unknown; value?: unknown } {
    let found: { key?: unknown; value?: unknown } = {};
    for (const part of path) {
      const node = 'value' in found ? found.value : this.document.contents;
      const holder = isAlias(node) ? node.resolve(this.document) : node;
      const next = isMap(holder)
        ? holder.items.find(({ key }) => isScalar(key) && key.value === part)
        : isSeq(holder) && { value: holder.items[Number(part)] };
      if (!next) break;
      found = next;
    }
    return found;
  }

  private locateNode(node: unknown): Required<Location> | undefined {
    if (!isNode(node)) return undefined;
    const [from, to] = (node as Node).range ?? [0, 0];
    const start = this.header.start + from;
    const { length } = this.slice({ start, end: this.header.start + to }).trimEnd();
    return length > 0 ? this.locate({ start, end: start + length }) : undefined;
  }

  private refuse(message: string): void {
    if (this.problems.length > 0) return;
    this.problems.push({ code: 'yaml-syntax', severity: 'error', message, ...this.firstLine });
  }

  private syntaxProblem({ message, pos }: YAMLError): Problem {
    const start = this.header.start + pos[0];
    const problem = { code: 'yaml-syntax', severity: 'error' } as const;
    for (const [pattern, cause] of PASTED) {
      const found = pattern.exec(this.slice(this.header));
      if (!found) continue;
      const from = this.header.start + found.index;
      return {
        ...problem,
        message: cause,
        ...this.locate({ start: from, end: from + found[0].length }),
      };
    }
    for (const { 0: condition, index } of this.text.matchAll(BARE_CONDITION)) {
      const at = this.locate({ start: index, end: index + condition.length });
      if (at.range.start.line !== this.position(start).line) continue;
      const text = `"${condition}"`;
      const fixes = [{ title: 'Add quotes', edits: [{ range: at.range, text }] }];
      return {
        ...problem,
        message: `YAML needs this comparison in quotes: ${text}.`,
        ...at,
        fixes,
      };
    }
    const at = this.locate({ start, end: Math.min(this.header.start + pos[1], this.header.end) });
    return { ...problem, message: `This is not valid YAML: ${message}.`, ...at };
  }
}

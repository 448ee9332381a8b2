import type { parser } from '@lezer/python';
import type { Span } from '../../../template/tokens.js';
import { Bindings } from './bindings.js';
import { dedented, joinStrings, readString, stripped } from './strings.js';
import { sizeOf, unknown, type Call, type Value } from './values.js';

export type Node = ReturnType<typeof parser.parse>['topNode'];

/** A few lines that double a constant could otherwise fill the memory. */
const MAX_SIZE = 1_000_000;
const TOO_LARGE = 'larger than a million characters';

/** Without comments. */
export function childrenOf(node: Node): Node[] {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.name !== 'Comment') children.push(child);
  }
  return children;
}

export function splitAt(nodes: Node[], separator: string): Node[][] {
  const groups: Node[][] = [[]];
  for (const node of nodes) {
    if (node.name === separator) groups.push([]);
    else groups.at(-1)?.push(node);
  }
  return groups.filter((group) => group.length > 0);
}

/** What stands between the commas inside a pair of brackets. */
const elementsOf = (node: Node) =>
  splitAt(childrenOf(node).slice(1, -1), ',') as [Node, ...Node[]][];

const totalSize = (values: Value[]) => values.reduce((sum, value) => sum + sizeOf(value), 0);

/** Reads the expressions of one cell, which starts at `offset` in its script. */
export class Expressions {
  constructor(
    private readonly code: string,
    private readonly offset: number,
    /** What a name means at the point that is being read. */
    public names: Bindings,
    /** Every call that is met, and how much more the script may build by adding values up. */
    private readonly script: { calls: Call[]; allowance: number },
  ) {}

  source({ from, to }: Node): string {
    return this.code.slice(from, to);
  }

  span({ from, to }: Node): Span {
    return { start: this.offset + from, end: this.offset + to };
  }

  read(node: Node): Value {
    const span = this.span(node);
    const children = childrenOf(node);
    const [first, second, third] = children as [Node, Node, Node];
    const isString = node.name === 'String' || node.name === 'FormatString';
    const isBroken = children.some(({ type }) => type.isError);
    if (isString && isBroken) return unknown(span, 'a string that is not closed');
    if (isString) return readString(this.source(node), span);

    switch (isBroken ? 'broken' : node.name) {
      case 'ContinuedString':
        return joinStrings(this.all(children), span);
      case 'Number':
      case 'UnaryExpression':
        return this.number(node);
      case 'Boolean':
        return { kind: 'constant', value: this.source(node) === 'True', ...span };
      case 'None':
        return { kind: 'constant', value: null, ...span };
      case 'VariableName':
        return this.lookUp(this.source(node), span);
      case 'ParenthesizedExpression':
        return this.read(second);
      case 'ArrayExpression':
      case 'TupleExpression':
        return this.list(node);
      case 'DictionaryExpression':
        return this.dict(node);
      case 'MemberExpression':
        return this.member(this.read(first), third ?? second, span);
      case 'CallExpression':
        return this.call(this.read(first), second, span);
      case 'BinaryExpression':
        if (this.source(second) === '+') return this.sum(this.read(first), this.read(third), span);
        break;
      case 'NamedExpression':
        this.names.set(this.source(first), unknown(span, 'assigned inside an expression'));
        return this.read(third);
    }
    // A comprehension or a lambda binds names of its own.
    const outer = this.names;
    if (/Comprehension|Lambda/.test(node.name)) {
      this.names = new Bindings(outer);
      const bound = /\b(?:for|lambda)\b([^]*?)(?:\bin\b|:)/g;
      for (const [, targets = ''] of this.source(node).matchAll(bound)) {
        for (const [name] of targets.matchAll(/\w+/g)) {
          this.names.set(name, unknown(span, 'a loop variable or a parameter'));
        }
      }
    }
    this.all(children);
    this.names = outer;
    return unknown(span, isBroken ? 'not valid Python' : 'computed');
  }

  sum(left: Value, right: Value, span: Span): Value {
    const size = totalSize([left, right]);
    if (size > MAX_SIZE) return unknown(span, TOO_LARGE);
    this.script.allowance -= size;
    if (this.script.allowance < 0) return unknown(span, 'one of too many long sums');
    if (left.kind !== 'list' || right.kind !== 'list') return joinStrings([left, right], span);
    return { kind: 'list', items: [...left.items, ...right.items], size, ...span };
  }

  private all(nodes: Node[]): Value[] {
    return nodes.map((node) => this.read(node));
  }

  private lookUp(name: string, span: Span): Value {
    const value = this.names.get(name) ?? { kind: 'name', path: name, ...span };
    // What is said of the name itself belongs where the name is used.
    const isOfName =
      value.kind === 'name' || (value.kind === 'unknown' && value.why.startsWith('`'));
    return isOfName ? { ...value, ...span } : value;
  }

  private number(node: Node): Value {
    const value = Number(this.source(node).replace(/(?<=\w)_|\s/g, ''));
    if (Number.isFinite(value)) return { kind: 'constant', value, ...this.span(node) };
    this.all(childrenOf(node));
    return unknown(this.span(node), 'computed');
  }

  private list(node: Node): Value {
    const items = elementsOf(node).flatMap(([first, starred]) => {
      const value = this.read(starred ?? first);
      if (!starred) return [value];
      return value.kind === 'list' ? value.items : [unknown(this.span(starred), 'computed')];
    });
    const size = totalSize(items);
    const span = this.span(node);
    return size > MAX_SIZE ? unknown(span, TOO_LARGE) : { kind: 'list', items, size, ...span };
  }

  private dict(node: Node): Value {
    const entries = new Map<string, Value>();
    let isKnown = true;
    for (const element of elementsOf(node)) {
      const value = this.read(element.at(-1) as Node);
      const key = element[0].name === '**' ? undefined : this.read(element[0]);
      if (key?.kind === 'text') entries.set(key.text, value);
      else if (key?.kind === 'constant') entries.set(String(key.value), value);
      else if (!key && value.kind === 'dict') value.entries.forEach((v, k) => entries.set(k, v));
      else isKnown = false;
    }
    const span = this.span(node);
    return isKnown ? dictOf(entries, span) : unknown(span, 'a dict with computed keys');
  }

  private member(of: Value, accessor: Node, span: Span): Value {
    if (accessor.name === 'PropertyName') {
      const name = this.source(accessor);
      if (of.kind === 'name') return { kind: 'name', path: `${of.path}.${name}`, ...span };
      return { kind: 'member', of, name, ...span };
    }
    const [key, ...others] = this.all(childrenOf(accessor).slice(1, -1));
    if (!key || others.length > 0) return unknown(span, 'computed');
    const entry = of.kind === 'dict' && key.kind === 'text' && of.entries.get(key.text);
    return entry || { kind: 'item', of, key, ...span };
  }

  private call(callee: Value, list: Node, span: Span): Value {
    const comments = list
      .getChildren('Comment')
      .map((comment) => ({ text: this.source(comment), ...this.span(comment) }));
    const keywords = new Map<string, Value>();
    const call: Call = { kind: 'call', callee, positional: [], keywords, comments, ...span };
    if (childrenOf(list).some(({ type }) => type.isError)) {
      call.hidden = unknown(this.span(list), 'not valid Python');
    }
    for (const element of elementsOf(list)) {
      const [first, second] = element;
      const value = this.read(element.at(-1) as Node);
      if (!second) call.positional.push(value);
      else if (second.name === 'AssignOp' && element.length === 3) {
        keywords.set(this.source(first), value);
      } else if (first.name === '**' && value.kind === 'dict') {
        value.entries.forEach((entry, key) => keywords.set(key, entry));
      } else call.hidden ??= first.name === '**' ? value : unknown(span, 'computed');
    }
    const folded = !call.hidden && fold(call, span);
    if (!folded) this.script.calls.push(call);
    return folded || call;
  }
}

function dictOf(entries: Map<string, Value>, span: Span): Value {
  const size = totalSize([...entries.values()]);
  return size > MAX_SIZE ? unknown(span, TOO_LARGE) : { kind: 'dict', entries, size, ...span };
}

/** The calls whose results follow from their arguments. */
function fold({ callee, positional: [first], keywords }: Call, span: Span): Value | undefined {
  if (callee.kind === 'member' && callee.of.kind === 'text' && !first) {
    return stripped(callee.of, callee.name, span);
  }
  if (callee.kind !== 'name') return undefined;
  if (callee.path === 'textwrap.dedent' && first?.kind === 'text') return dedented(first, span);
  return callee.path === 'dict' && !first ? dictOf(keywords, span) : undefined;
}

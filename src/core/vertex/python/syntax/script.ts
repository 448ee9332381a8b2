// Follows a script's names from top to bottom, as far as that can be done without running it.
import { parser } from '@lezer/python';
import { Bindings } from './bindings.js';
import { childrenOf, Expressions, splitAt, type Node } from './expressions.js';
import { unknown, type Call, type Value } from './values.js';

const BRANCHING = /^(If|Try|Match|For|While)Statement$|^MatchClause$/;
const BLOCKS = /Body$|Statement(Group)?$|^(Script|MatchClause)$/;
const MUTATORS = /^(append|extend|insert|update|pop|popitem|remove|clear|setdefault|sort|reverse)$/;

/** A notebook's `%magic` and `!shell` lines are not Python. */
const MAGIC = /^[ \t]*(?:%[a-z%]|![^=])/i;

function parseCell(code: string): Node {
  const tree = parser.parse(code);
  // Only a line outside every string and bracket can be a magic, and there it is a syntax error.
  const blanked = code.replace(/^.*$/gm, (line, start: number) => {
    if (!MAGIC.test(line) || /String/.test(tree.resolve(start, 1).name)) return line;
    return line.replace(/\S.*/, (rest) => '0'.padEnd(rest.length));
  });
  return (blanked === code ? tree : parser.parse(blanked)).topNode;
}

/** Reads the statements of one cell. */
class Statements {
  constructor(
    private readonly expressions: Expressions,
    private readonly script: Script,
  ) {}

  private get names() {
    return this.expressions.names;
  }

  run(node: Node): void {
    const children = childrenOf(node);
    if (node.name === 'ImportStatement') this.import(node);
    else if (node.name === 'AssignStatement') this.assign(children);
    else if (node.name === 'UpdateStatement') this.update(node, children as [Node, Node, Node]);
    else if (/^(Function|Class)Definition$/.test(node.name)) this.define(node);
    else if (node.name === 'DeleteStatement') this.forgetAll(children, 'deleted');
    else if (BRANCHING.test(node.name)) this.branch(node, children);
    else if (BLOCKS.test(node.name)) this.runAll(children);
    else this.noteChange(this.expressions.read(node), node);
  }

  private runAll(nodes: Node[]): void {
    nodes.forEach((node, index) => {
      if (nodes[index - 1]?.name === 'as') this.forget(node, 'set by the statement around it');
      else this.run(node);
    });
  }

  private bind(name: string, value: Value): void {
    const { script } = this;
    if (this.names === script.globals && value.kind !== 'name' && this.names.get(name)) {
      script.reassigned.add(name);
    }
    value.variable ??= name;
    const isShared = script.shared.has(name) && value.kind !== 'name';
    this.names.set(
      name,
      isShared ? unknown(value, `\`${name}\`, which a function changes`) : value,
    );
  }

  /** Whatever is assigned to, or into, is no longer known. */
  private forget(target: Node, how: string): void {
    if (target.name === 'VariableName') {
      const name = this.expressions.source(target);
      this.bind(name, unknown(this.expressions.span(target), `\`${name}\`, which is ${how}`));
    } else if (target.name !== 'MemberExpression') this.forgetAll(childrenOf(target), how);
    else if (this.expressions.read(target.firstChild as Node).kind !== 'name') {
      this.forget(target.firstChild as Node, 'changed after it is assigned');
    }
  }

  private forgetAll(targets: Node[], how: string): void {
    for (const target of targets) this.forget(target, how);
  }

  private noteChange(value: Value, node: Node): void {
    if (value.kind !== 'call' || value.callee.kind !== 'member') return;
    if (!MUTATORS.test(value.callee.name) && !value.keywords.has('inplace')) return;
    if (node.name === 'CallExpression') this.forget(node.firstChild as Node, 'changed');
  }

  private import(node: Node): void {
    const words = childrenOf(node).map((child) => this.expressions.source(child));
    const at = words.indexOf('import');
    const from = words.slice(1, at).join('');
    const listed = words.slice(at + 1).filter((word) => word !== '(' && word !== ')');
    for (const item of listed.join(' ').replaceAll(' . ', '.').split(',')) {
      const [imported = '', alias] = item.trim().split(' as ');
      const name = alias ?? imported.split('.', 1).join('');
      const path = from ? `${from}.${imported}` : alias ? imported : name;
      this.bind(name, { kind: 'name', path, ...this.expressions.span(node) });
    }
  }

  private assign(children: Node[]): void {
    const sides = splitAt(
      children.filter(({ name }) => name !== 'TypeDef'),
      'AssignOp',
    );
    if (sides.length < 2) return;
    const [value, ...others] = (sides.pop() as Node[]).map((node) => this.expressions.read(node));
    for (const targets of sides) {
      const [target] = targets as [Node];
      if (value && others.length === 0 && targets.length === 1 && target.name === 'VariableName') {
        this.bind(this.expressions.source(target), value);
      } else this.forgetAll(targets, 'assigned together with other values');
    }
  }

  private update(node: Node, [target, operator, operand]: [Node, Node, Node]): void {
    const { expressions } = this;
    if (target.name !== 'VariableName' || expressions.source(operator) !== '+=') {
      return this.forget(target, 'changed after it is assigned');
    }
    const [left, right] = [expressions.read(target), expressions.read(operand)];
    this.bind(expressions.source(target), expressions.sum(left, right, expressions.span(node)));
  }

  /** A block that may or may not run leaves unknown every name that it reassigns. */
  private branch(node: Node, children: Node[]): void {
    const isLoop = /^(For|While)/.test(node.name);
    const targets = node.name === 'ForStatement' ? splitAt(children, 'in')[0] : [];
    for (const child of children) {
      if (targets?.includes(child)) this.forget(child, 'a loop variable');
      else if (child.prevSibling?.name === 'as') this.forget(child, 'an exception');
      else if (child.name !== 'Body') this.run(child);
      else {
        // What a loop changes, it changes for its own next turn too: a dry turn finds what that is.
        if (isLoop && !this.script.isDry) this.script.dryly(() => this.maybe(child));
        this.maybe(child);
      }
    }
  }

  private maybe(body: Node): void {
    for (const [name, old] of this.names.changesDuring(() => this.run(body))) {
      const now = this.names.get(name);
      if (!old || now === old || now?.kind === 'name') continue;
      // `except ImportError: EvalTask = None` does not make the class unknown.
      const why = `\`${name}\`, which is reassigned in a branch or a loop`;
      this.names.set(name, old.kind === 'name' ? old : unknown(old, why));
    }
  }

  private define(node: Node): void {
    const [name, body] = [node.getChild('VariableName'), node.getChild('Body')];
    if (!name || !body) return;
    const span = this.expressions.span(node);
    const made: Value = { kind: 'function', returns: unknown(span, 'a function'), ...span };
    this.bind(this.expressions.source(name), made);
    const outer = this.names;
    this.script.later(() => {
      this.expressions.names = new Bindings(outer);
      for (const parameter of node.getChild('ParamList')?.getChildren('VariableName') ?? []) {
        if (parameter.prevSibling?.name !== 'AssignOp') this.forget(parameter, 'a parameter');
      }
      const [, only, ...others] = childrenOf(body);
      const returned = only?.name === 'ReturnStatement' && others.length === 0 && only.lastChild;
      if (returned) made.returns = this.expressions.read(returned);
      else this.run(body);
    });
  }
}

class Script {
  readonly calls: Call[] = [];
  readonly globals = new Bindings();
  readonly reassigned = new Set<string>();
  readonly bodies: (() => void)[] = [];
  allowance = 20_000_000;
  isDry = false;

  /** `shared` holds the names that a function declares `global` or `nonlocal`. */
  constructor(readonly shared: Set<string>) {}

  later(readBody: () => void): void {
    if (!this.isDry) this.bodies.push(readBody);
  }

  dryly(read: () => void): void {
    const { length } = this.calls;
    this.isDry = true;
    read();
    this.isDry = false;
    this.calls.length = length;
  }
}

/**
 * Every call in the cells, in the order written, with its arguments worked out. Spans count through
 * the cells joined by line breaks. Each is parsed alone, so that one's mistake spoils no other.
 */
export function findCalls(cells: string[]): Call[] {
  const declared = cells.join('\n').matchAll(/^[ \t]+(?:global|nonlocal) +(\w+(?:, *\w+)*) *$/gm);
  const script = new Script(new Set([...declared].flatMap(([, list = '']) => list.split(/, */))));
  let offset = 0;
  for (const code of cells) {
    const expressions = new Expressions(code, offset, script.globals, script);
    new Statements(expressions, script).run(parseCell(code));
    offset += code.length + 1;
  }
  // A function's body runs later, when a name that is assigned twice may hold either value.
  for (const name of script.reassigned) {
    const last = script.globals.get(name)!;
    if (last.kind === 'name') continue;
    script.globals.set(name, unknown(last, `\`${name}\`, which is assigned more than once`));
  }
  for (const readBody of script.bodies) readBody();
  return script.calls.sort((a, b) => a.end - b.end);
}

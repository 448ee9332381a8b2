import { STANDARD_COLUMNS } from './names.js';
import type { Binding, Scope } from './scope.js';
import { spellingOf } from './tokens.js';

export interface OfferedName {
  name: string;
  binding: Binding;
}

/** What a placeholder could be, given the start of its name: columns, or after a dot, fields. */
export function offeredNames(scope: Scope, typed: string, spell = spellingOf): OfferedName[] {
  if (!scope.profile) {
    return [...new Set([...scope.names, ...STANDARD_COLUMNS])].map((name) => ({
      name,
      binding: {},
    }));
  }
  const holder = typed.slice(0, Math.max(0, typed.lastIndexOf('.')));
  const fields = holder ? (scope.bind(holder)?.column?.fields ?? []) : [];
  const names = [
    ...fields.map(({ name }) => `${holder}.${spell(name)}`),
    ...scope.names.map(spell).filter((name) => !holder || name.startsWith(`${holder}.`)),
  ];
  return [...new Set(names)].flatMap((name) => {
    const binding = scope.bind(name);
    return binding?.input ? { name, binding } : [];
  });
}

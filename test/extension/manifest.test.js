import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

const { contributes, icon } = JSON.parse(readFileSync('package.json', 'utf8'));
const settings = contributes.configuration.properties;
const manual = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => readFileSync(`docs/${name}`, 'utf8'))
  .join();

describe('the manifest', () => {
  it('lets no workspace set an address or a project', () => {
    const names = Object.keys(settings).filter((name) => /address|googleCloud/i.test(name));
    assert.deepEqual(new Set(names.map((name) => settings[name].scope)), new Set(['application']));
  });

  it('puts only commands that it declares in menus and on keys', () => {
    const declared = contributes.commands.map(({ command }) => command);
    const used = [...Object.values(contributes.menus).flat(), ...contributes.keybindings];
    assert.deepEqual(
      used.filter(({ command }) => command && !declared.includes(command)),
      [],
    );
  });

  it('names only pictures that exist', () => {
    const steps = contributes.walkthroughs.flatMap(({ steps }) => steps);
    const pictures = [icon, ...steps.map(({ media }) => media.svg)];
    assert.deepEqual(
      pictures.filter((path) => !existsSync(path)),
      [],
    );
  });

  it('has each setting and colour in the manual', () => {
    const names = [...Object.keys(settings), ...contributes.colors.map(({ id }) => id)];
    assert.deepEqual(
      names.filter((name) => !manual.includes(`\`${name}\``)),
      [],
    );
  });
});

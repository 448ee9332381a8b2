// The only module that knows the toolkit, which is archived upstream.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextArea,
  vsCodeTextField,
} from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren } from 'preact';

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodeTextArea(),
  vsCodeTextField(),
);

const control = (name: string, props: object, ...children: ComponentChildren[]) =>
  h(`vscode-${name}`, props, ...children);

const field = (event: Event) => event.currentTarget as HTMLInputElement;

/** A codicon. It is decoration: say what it means in text beside it. */
export function Icon({ name, spin, slot }: { name: string; spin?: boolean; slot?: string }) {
  const classes = `codicon codicon-${name}${spin ? ' spin' : ''}`;
  return <span class={classes} slot={slot} aria-hidden="true" />;
}

interface ButtonProps {
  onClick: () => unknown;
  icon?: string;
  disabled?: boolean;
}

export function Button(
  props: ButtonProps & { secondary?: boolean; title?: string; children: ComponentChildren },
) {
  const { icon, secondary, children, ...rest } = props;
  const appearance = secondary ? 'secondary' : 'primary';
  return control(
    'button',
    { appearance, ...rest, onClick: rest.disabled ? undefined : () => rest.onClick() },
    icon && <Icon name={icon} slot="start" />,
    children,
  );
}

export function IconButton(props: ButtonProps & { icon: string; label: string }) {
  const { icon, label, disabled, onClick } = props;
  const named = { 'aria-label': label, title: label };
  return control(
    'button',
    { ...named, appearance: 'icon', disabled, onClick: disabled ? undefined : () => onClick() },
    <Icon name={icon} />,
  );
}

interface TextProps {
  label: string;
  /** Leaves the label to screen readers. */
  hideLabel?: boolean;
  value: string;
  onInput: (value: string) => void;
  placeholder?: string;
  id?: string;
}

function textControl(name: string, props: TextProps, ...more: ComponentChildren[]) {
  const { label, hideLabel, onInput, ...rest } = props;
  const attributes = {
    ...rest,
    class: hideLabel ? 'hide-label' : undefined,
    onInput: (event: Event) => onInput(field(event).value),
  };
  return control(name, attributes, label, ...more);
}

export function TextField({ icon, ...props }: TextProps & { icon?: string }) {
  return textControl('text-field', props, icon && <Icon name={icon} slot="start" />);
}

export function TextArea(props: TextProps & { rows?: number }) {
  const resizable = { ...props, resize: 'vertical' };
  return textControl('text-area', resizable);
}

export function Dropdown<Value extends string>(props: {
  /** For screen readers. */
  label: string;
  value: Value;
  options: { value: Value; label: string }[];
  onChange: (value: Value) => void;
}) {
  const { label, value, options } = props;
  const onChange = (event: Event) => props.onChange(field(event).value as Value);
  return control(
    'dropdown',
    // The toolkit loses its selection when the options change, so new options get a new element.
    { key: JSON.stringify(options), 'aria-label': label, value, onChange },
    options.map((option) =>
      control('option', { value: option.value, selected: option.value === value }, option.label),
    ),
  );
}

import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RuleEdit, RuleFile, RulesView } from '../../src/protocol/rules.ts';
import type { Failure } from '../connection/api.ts';
import { Button } from '../ui/button.tsx';
import { Choices } from '../ui/choices.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';
import { Sheet } from '../ui/sheet.tsx';
import { Prose, Text } from '../ui/text.tsx';
import { LIST_WORDS, SCOPE_WORDS } from './words.ts';

export type Edit = Partial<RuleEdit>;

export interface SheetProps {
  file: RuleFile;
  view: RulesView;
  save(edit: Edit): Promise<Failure | undefined>;
  onClose(): void;
}

const CONFIRM_FIRST = 409;

interface EditProps extends SheetProps {
  title: string;
  verb: string;
  edit: Edit;
  /** The person is already being asked whether they are sure. */
  danger?: boolean;
  children: ComponentChildren;
}

/** Saves an edit. A warning or a refusal is shown in place, and holds only for the edit that drew it. */
export function EditSheet({ title, verb, edit, danger, file, save, onClose, children }: EditProps): VNode {
  const [busy, setBusy] = useState(false);
  const [last, setLast] = useState<{ of: string; failure: Failure }>();
  const failure = last?.of === JSON.stringify(edit) ? last.failure : undefined;
  const warned = failure?.status === CONFIRM_FIRST;
  async function send(confirmed?: boolean): Promise<void> {
    if (busy) return;
    setBusy(true);
    const failed = await save({ ...edit, confirmed });
    setBusy(false);
    if (failed) setLast({ of: JSON.stringify(edit), failure: failed });
    else onClose();
  }
  return (
    <Sheet title={title} onClose={onClose}>
      <Form onSubmit={() => send(danger)}>
        {/* Takes the focus, or a tall sheet would open scrolled to its buttons. */}
        <small tabIndex={-1} autofocus>
          {SCOPE_WORDS[file.scope].reach}.
        </small>
        {children}
        {failure && (
          <div role="alert">
            <Notice icon="warning" warn>
              <Prose text={failure.message} />
            </Notice>
          </div>
        )}
        {/* Above the buttons, so that a double tap on Save cannot confirm. */}
        {warned && (
          <Button look="danger" disabled={busy} onClick={() => send(true)}>
            {verb} anyway
          </Button>
        )}
        <div class="pair" ref={(row) => void (failure && row?.scrollIntoView({ block: 'nearest' }))}>
          <Button onClick={onClose}>Cancel</Button>
          {!warned && (
            <Button submit look={danger ? 'danger' : 'primary'} disabled={busy}>
              {verb}
            </Button>
          )}
        </div>
      </Form>
    </Sheet>
  );
}

export const RuleText = ({ rule }: { rule: string }): VNode => (
  <span class="rule">
    <Text text={rule} />
  </span>
);

export function AddSheet(props: SheetProps): VNode {
  const [rule, setRule] = useState('');
  const [chosen, setChosen] = useState([1]);
  const add = chosen.flatMap((index) => LIST_WORDS[index] ?? []).map(({ list }) => ({ list, rule: rule.trim() }));
  return (
    <EditSheet {...props} title="Add a rule" verb="Add" edit={{ add }}>
      <Field
        label="Rule"
        value={rule}
        onInput={setRule}
        hint={`Such as ${props.view.examples.join(', ')}`}
        control={{ class: 'rule', autocapitalize: 'off', autocorrect: 'off', autocomplete: 'off', spellcheck: false }}
      />
      <Choices legend="When it matches" options={LIST_WORDS} multiple={false} chosen={chosen} onChange={setChosen} />
    </EditSheet>
  );
}

export function ModeSheet(props: SheetProps): VNode {
  const { modes, mode } = props.file;
  const options = [{ id: undefined, label: 'Not set', description: 'Another scope, or the agent, decides.' }, ...modes];
  const [id, setId] = useState(mode);
  return (
    <EditSheet {...props} title="Default mode" verb="Save" edit={{ mode: id ?? null }}>
      <Choices
        legend="New sessions start in"
        options={options}
        multiple={false}
        chosen={[options.findIndex((option) => option.id === id)]}
        onChange={([index = 0]) => setId(options[index]?.id)}
      />
    </EditSheet>
  );
}

export function GuardSheet(props: SheetProps): VNode {
  const { guards } = props.view;
  const add = guards.flatMap(({ rules }) => rules.map((rule) => ({ list: 'ask' as const, rule })));
  return (
    <EditSheet {...props} title="Ask before dangerous actions" verb={`Add ${add.length} rules`} edit={{ add }}>
      <p>These ask even in bypass mode. They match a command’s text, so a script that does the same gets past them.</p>
      {guards.map(({ title, rules }) => (
        <section key={title} class="guard">
          <h3>{title}</h3>
          {rules.map((rule) => (
            <RuleText key={rule} rule={rule} />
          ))}
        </section>
      ))}
    </EditSheet>
  );
}

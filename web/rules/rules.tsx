import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { RuleScope, RuleSuggestion, RulesView } from '../../src/protocol/rules.ts';
import { api, change, type Failure } from '../connection/api.ts';
import { daemon, state } from '../state/store.ts';
import { Pending } from '../ui/progress-of.tsx';
import '../ui/chips.css';
import { Button } from '../ui/button.tsx';
import { Empty } from '../ui/notice.tsx';
import { Group, Row } from '../ui/rows.tsx';
import { Text } from '../ui/text.tsx';
import { toast } from '../ui/toast.tsx';
import { RuleFileEditor } from './rule-file.tsx';
import { type Edit, RuleText } from './sheets.tsx';
import { SCOPE_WORDS } from './words.ts';

/** The rules that apply to a session's project, or with no session the user's own. */
export function Rules({ session }: { session?: string }): VNode {
  const address = session ? `rules?session=${encodeURIComponent(session)}` : 'rules';
  const [view, setView] = useState<RulesView>();
  const [problem, setProblem] = useState<string>();
  const [scope, setScope] = useState<RuleScope>();
  const newest = useRef(0);
  async function load(): Promise<void> {
    const turn = ++newest.current;
    const reply = await api<RulesView>('GET', address);
    if (turn !== newest.current) return;
    if (reply.ok) setView(reply.body);
    setProblem(reply.ok ? undefined : reply.message);
  }
  // The files change behind the page: with an "always" answer, or while it is away.
  useEffect(() => {
    void load();
    const onReturn = (): unknown => document.hidden || load();
    document.addEventListener('visibilitychange', onReturn);
    return () => document.removeEventListener('visibilitychange', onReturn);
  }, [daemon.value, state.value.outcomes]);

  const file = view?.files.find((each) => each.scope === scope) ?? view?.files[0];
  if (!view || !file) return <Pending problem={problem} onRetry={load} />;

  const save = async (edit: Edit): Promise<Failure | undefined> => {
    const reply = await api<RulesView>('PATCH', address, { scope: file.scope, ...edit });
    if (!reply.ok) return reply;
    newest.current++;
    setView(reply.body);
    setProblem(undefined);
    toast('Saved');
  };
  async function accept({ rule }: RuleSuggestion): Promise<void> {
    const failure = await save({ scope: 'local', add: [{ list: 'allow', rule }] });
    if (failure) toast(failure.message, 'problem');
    else setScope('local');
  }
  return (
    <>
      {problem && <Pending problem={`This may be out of date. ${problem}`} onRetry={load} />}
      {view.suggestions.length > 0 && (
        <Group title="You keep approving" note="Always allow adds the rule for you alone, in this project.">
          {view.suggestions.map((each) => (
            <div key={each.id} class="suggestion">
              <Row title={<RuleText rule={each.rule} />} detail={`Approved ${each.approvals} times`} />
              <div class="pair">
                <Button
                  look="quiet"
                  onClick={async () => (await change('DELETE', `rules/suggestions/${each.id}`)) && load()}
                >
                  Dismiss
                </Button>
                <Button look="quiet" onClick={() => accept(each)}>
                  Always allow
                </Button>
              </div>
            </div>
          ))}
        </Group>
      )}
      {view.files.length > 1 && (
        <fieldset class="chip-row scopes" aria-label="Scope">
          {view.files.map((each) => (
            <button key={each.scope} type="button" aria-pressed={each === file} onClick={() => setScope(each.scope)}>
              {SCOPE_WORDS[each.scope].name}
              <small>
                {each.problem ? 'Problem' : `${each.rules.length} rule${each.rules.length === 1 ? '' : 's'}`}
              </small>
            </button>
          ))}
        </fieldset>
      )}
      <small class="aside">
        {SCOPE_WORDS[file.scope].reach}. Kept in <Text text={file.path} />
      </small>
      {file.problem ? (
        <Empty icon="warning" title="This file is left alone" action={<Button onClick={load}>Try again</Button>}>
          <Text text={file.problem} /> Mend or edit it on your computer.
        </Empty>
      ) : (
        <RuleFileEditor key={file.scope} file={file} view={view} save={save} />
      )}
    </>
  );
}

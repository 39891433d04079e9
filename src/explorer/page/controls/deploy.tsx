import { useState } from 'preact/hooks';
import { formatNumber } from '../../../charts/text.ts';
import { readable } from '../../../scenario/guide/names.ts';
import { flagIn, numberIn } from '../../../scenario/param.ts';
import type { View } from '../../view.ts';
import { faultOf, forkTime, playFromFork, runView } from '../state/player.ts';
import type { Output } from '../state/remote.ts';
import { replace, update, view } from '../state/state.ts';
import { useWork } from '../state/use-work.ts';
import { ControlRow } from './control.tsx';
import { Select } from './fields.tsx';
import { WorkStatus } from './work-status.tsx';

type Deployed = Output<'deployed'>[number];

/** A longer model is edited as JSON. */
const MOST_SLIDERS = 16;

/** A model by hand, in place of the one that a platform deploys at the time of the fork. */
export function Deploy() {
  const [isAsked, setAsked] = useState(false);
  const isOpen = isAsked || view.value.deploy !== undefined;
  const [run, at] = [runView.value, forkTime.value];
  const work = useWork<Deployed[]>(
    isOpen ? ({ spawn }) => spawn().call('deployed', { ...run, time: String(at) }) : undefined,
    [isOpen, run, at],
  );
  const platforms = work.output ?? [];
  const platform = platforms.find(({ name }) => name === view.value.platform) ?? platforms.at(0);
  const deploy = (changes: View) => {
    setAsked(true);
    update({ ...changes, platform: platforms.length > 1 ? platform?.name : undefined });
    playFromFork();
  };
  if (!isOpen) {
    return (
      <button type="button" class="deploy" onClick={() => setAsked(true)}>
        Deploy a model by hand
      </button>
    );
  }
  return (
    <fieldset class="deploy" aria-label="Deploy a model">
      <h3>Deploy a model</h3>
      <WorkStatus work={work} />
      {platforms.length > 1 && (
        <Select
          label="platform"
          value={platform?.name}
          options={platforms.map(({ name }) => name)}
          onChoose={(name) => {
            setAsked(true);
            replace({ platform: name }, { deploy: view.value.deploy, hold: view.value.hold });
          }}
        />
      )}
      {platform && <Model platform={platform} onDeploy={deploy} />}
    </fieldset>
  );
}

/** The items of a model that is a number or a short list, as text. Any that was mistyped is a string in the JSON. */
function itemsOf(json: string): string[] | undefined {
  try {
    const items = [JSON.parse(json)].flat();
    return items.length <= MOST_SLIDERS && items.every((item) => Object(item) !== item) ? items.map(String) : undefined;
  } catch {
    return undefined;
  }
}

function Model({ platform: { json, names, bounds }, onDeploy }: { platform: Deployed; onDeploy(changes: View): void }) {
  if (json === undefined) return <p class="note">This model is a function, which cannot be written down.</p>;
  const { deploy, hold } = view.value;
  const fault = faultOf('deploy');
  const usual = itemsOf(json)?.map((item) => formatNumber(Number(item)));
  const items = deploy === undefined ? usual : itemsOf(deploy);
  const isNumeric = usual && items?.length === usual.length && /^[[\d,.e+\-\]]+$/.test(json);
  const withItem = (index: number, typed: string) => {
    const model = (items ?? [])
      .with(index, typed)
      .map((text) => (Number.isFinite(numberIn(text)) ? numberIn(text) : text));
    return JSON.stringify(json.startsWith('[') ? model : model[0]);
  };
  const isHeld = flagIn(hold ?? '') === true;
  return (
    <>
      {isNumeric ? (
        usual.map((initial, index) => {
          const [min, max] = (bounds?.[index] ?? []).map((end) => (Number.isFinite(end) ? end : undefined));
          const name = names?.[index] ?? (usual.length > 1 ? `weight ${index + 1}` : 'model');
          return (
            <ControlRow
              key={index}
              control={{ name, label: readable(name), kind: 'real', initial, min, max }}
              usual={initial}
              value={items[index]}
              fault={items[index] === initial ? undefined : fault}
              onInput={(text) => onDeploy({ deploy: withItem(index, text) })}
            />
          );
        })
      ) : (
        <ControlRow
          control={{ name: 'model', label: 'model', kind: 'text', initial: json, about: 'As JSON' }}
          usual={json}
          value={deploy ?? json}
          fault={fault}
          onInput={(text) => onDeploy({ deploy: text })}
        />
      )}
      <label class="inline">
        <input
          type="checkbox"
          checked={isHeld}
          onChange={() => onDeploy({ deploy: deploy ?? json, hold: isHeld ? undefined : 'true' })}
        />
        Hold it, and stop learning
      </label>
      {deploy !== undefined && (
        <button type="button" onClick={() => onDeploy({ deploy: undefined, hold: undefined })}>
          Withdraw it
        </button>
      )}
    </>
  );
}

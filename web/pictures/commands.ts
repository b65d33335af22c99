import { holderOf, VIEWS } from '../../core/launch/display.ts';
import { addSlider, animate } from '../launch/display-edits.ts';
import type { Command } from '../shell/commands.ts';
import type { AppState } from '../state/app.svelte.ts';
import { VIEW_NAMES } from './pictures.svelte.ts';
import { fileNameOf, formatsOf, save } from './save.ts';

const MOST_LISTED = 12;

export function pictureCommands(app: AppState): Command[] {
  const { typing } = app;
  const toggle = {
    label: typing.isOn ? 'Run only when asked' : 'Run as you type',
    perform: () => typing.toggle(),
  };
  const onResult = ({ label, perform }: Command): Command => ({
    label,
    perform() {
      Object.assign(app, { pane: 'result', wantsListing: false });
      perform();
    },
  });
  return [toggle, ...viewCommands(app).map(onResult), ...launchCommands(app)];
}

function viewCommands(app: AppState): Command[] {
  const { pictures } = app;
  const { name, names, view, drawn, film, playback } = pictures;
  if (name === undefined) return [];
  const playing: Command[] = [
    {
      label: `${playback.isPlaying ? 'Pause' : 'Play'} the animation`,
      perform: () => playback.toggle(),
    },
    { label: 'Go to the next frame', perform: () => playback.seek(playback.frame + 1) },
    { label: 'Go to the previous frame', perform: () => playback.seek(playback.frame - 1) },
  ];
  const zooming: Command[] = [
    { label: 'Zoom in', perform: () => drawn?.zoom(2) },
    { label: 'Zoom out', perform: () => drawn?.zoom(1 / 2) },
    { label: 'Show the whole picture', perform: () => pictures.look.showAll() },
  ];
  return [
    ...(film ? playing : []),
    ...VIEWS.filter((other) => other !== view).map((other) => ({
      label: `Show ${name} as: ${VIEW_NAMES[other].toLowerCase()}`,
      perform: () => pictures.choose(other),
    })),
    ...(pictures.canPin
      ? [{ label: 'Keep this view in the launch', perform: () => pictures.pin() }]
      : []),
    ...names
      .filter((other) => other !== name)
      .slice(0, MOST_LISTED)
      .map((other) => ({
        label: `Show buffer ${other}`,
        perform: () => (pictures.picked = other),
      })),
    ...(drawn ? zooming : []),
    ...formatsOf(app).map((format) => ({
      label: `Download ${fileNameOf(app, format)}`,
      perform: () => void save(app, format),
    })),
  ];
}

function launchCommands(app: AppState): Command[] {
  const { launch, name } = app.pictures;
  if (!launch || launch !== app.workspace.launch) return [];
  const sliders = Object.entries({ ...launch.constants, ...launch.defines })
    .filter(
      ([each, value]) => typeof value === 'number' && !Object.hasOwn(launch.sliders ?? {}, each),
    )
    .slice(0, MOST_LISTED)
    .map(([each]) => ({ label: `Make a slider for ${each}`, perform: () => addSlider(app, each) }));
  const owner = name === undefined ? name : holderOf(name);
  const canAnimate =
    launch.steps.some((step) => 'repeat' in step) && owner !== launch.animation?.buffer;
  if (owner === undefined || !canAnimate) return sliders;
  return [...sliders, { label: `Animate ${owner}`, perform: () => animate(app, owner) }];
}

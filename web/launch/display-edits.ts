import { RunFailure } from '../../core/diagnostics.ts';
import { homeOf } from '../../core/launch/display.ts';
import type { Launch } from '../../core/launch/schema.ts';
import { sliderAround, type LiveSlider } from '../../core/pictures/sliders.ts';
import type { AppState } from '../state/app.svelte.ts';

/** Changes to a launch's sliders and animation, from the form, the result or a command. */

/** False where the launch is not valid, and so was left alone. */
function edit({ workspace }: AppState, change: (launch: Launch) => Partial<Launch>): boolean {
  const { launch } = workspace;
  if (!launch || launch instanceof RunFailure) return false;
  workspace.setLaunch({ ...launch, ...change(launch) });
  return true;
}

export function addSlider(app: AppState, name: string): void {
  const { runs, workspace } = app;
  runs.keepingResult(() =>
    edit(app, (launch) => {
      const value = Number(launch[homeOf(launch, name)!]![name]);
      const slider = sliderAround(name, value, workspace.kernels ?? []);
      return { sliders: { ...launch.sliders, [name]: slider } };
    }),
  );
  if (!runs.pictured) runs.rerun();
}

export function moveSlider(app: AppState, { name, home }: LiveSlider, value: number): void {
  if (edit(app, (launch) => ({ [home]: { ...launch[home], [name]: value } }))) app.runs.rerun();
}

/** Undefined turns the animation off. */
export function animate(app: AppState, buffer: string | undefined): void {
  const isEdited = edit(app, ({ animation }) => ({
    animation: buffer === undefined ? undefined : { ...animation, buffer },
  }));
  if (!isEdited || buffer === undefined) return;
  app.pictures.picked = undefined;
  app.run();
}

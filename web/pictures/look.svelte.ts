import type { ScaleName } from '../../core/pictures/colours.ts';
import { WHOLE, type Viewport } from '../../core/pictures/viewport.ts';

/** How one buffer is being looked at in one view. It lasts from run to run. */
export class Look {
  viewport: Viewport = $state.raw(WHOLE);
  slice = $state(0);
  /** The width that a vector is folded to. This and the next three are worked out unless they are set. */
  fold: number | undefined = $state();
  scale: ScaleName | undefined = $state();
  min: number | undefined = $state();
  max: number | undefined = $state();
  marksWrong = $state(true);

  showAll(): void {
    this.viewport = WHOLE;
  }
}

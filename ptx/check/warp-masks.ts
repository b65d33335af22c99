import { capitalised } from '../../core/wording.ts';
import type { Meeting, Observer } from '../machine/observer.ts';
import { firstLane, withoutFirst, type Warp } from '../machine/warp.ts';
import { FIXED } from '../program/ir.ts';
import type { Absentees } from './absentees.ts';
import { lineKey, lineName, relatedAt } from './findings.ts';
import type { Scene, Spot } from './scene.ts';

const hex = (mask: number): string => `0x${(mask >>> 0).toString(16).padStart(8, '0')}`;

const ADVICE =
  'The mask must name exactly the lanes that make the call. Let the whole warp make it, or take the mask from __ballot_sync before the branch.';

/** Finds a shuffle, vote or `__syncwarp` whose mask does not match the lanes that call it. */
export class WarpMasks implements Observer {
  constructor(
    private readonly scene: Scene,
    private readonly absentees: Absentees,
  ) {}

  collective(warp: Warp, meetings: readonly Meeting[], present: number): void {
    for (const meeting of meetings) {
      const going = meeting.lanes & present;
      if (going === 0) continue;
      const spot = this.scene.spots.of(warp, firstLane(going), meeting.from.site!);
      if (going !== -1 || !warp.isAll(FIXED.members, -1))
        this.checkMasks(warp, meeting, going, spot);
      this.absentees.waited(warp, going, spot);
    }
  }

  private checkMasks(warp: Warp, meeting: Meeting, going: number, spot: Spot): void {
    const { lanes, live } = warp.group.warps[warp.index]!;
    let checked: number | undefined;
    for (let left = going; left !== 0; left = withoutFirst(left)) {
      const lane = firstLane(left);
      const mask = warp.get(FIXED.members, lane);
      if (((mask >>> lane) & 1) === 0)
        return this.report(warp, meeting, lane, `which leaves out its own lane, ${lane}`);
      if (mask === checked) continue;
      checked = mask;
      for (let named = mask & live; named !== 0; named = withoutFirst(named)) {
        const [other, theirs] = [firstLane(named), warp.get(FIXED.members, firstLane(named))];
        if (((theirs ^ mask) & live) !== 0)
          return this.report(
            warp,
            meeting,
            lane,
            `which names lane ${other}, whose own mask is ${hex(theirs)}`,
          );
      }
      const skippers = this.absentees.skippers(warp, mask & lanes & ~live, warp, lane, spot);
      if (!skippers) continue;
      const { after } = skippers;
      const what = `but lane ${firstLane(skippers.lanes)} goes round it to ${lineName(after.place, spot.place)}`;
      return this.report(warp, meeting, lane, what, after);
    }
  }

  private report(warp: Warp, meeting: Meeting, lane: number, what: string, after?: Spot): void {
    const { scene } = this;
    const actor = scene.actor(warp, lane, meeting.from.site!, meeting.clock);
    const { place } = actor.spot;
    const action = `calls ${meeting.collective.name} with the mask ${hex(warp.get(FIXED.members, lane))}`;
    scene.findings.add({
      ...{ code: 'warp-mask', severity: 'error', kernel: scene.kernel },
      summary: `${capitalised(scene.who(actor))} ${action}, ${what}.`,
      advice: scene.subject.isOpenCl
        ? 'Every work-item of a sub-group must make the call.'
        : ADVICE,
      place: { ...place, related: relatedAt(after?.place ?? {}, 'the other lanes go on here') },
      key: lineKey(place),
      sides: [scene.side(actor, action)],
    }).count++;
  }
}

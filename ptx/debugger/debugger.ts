import { RunFailure, type Moment } from '../../core/diagnostics.ts';
import { flatIndex, tripleAt } from '../../core/indices.ts';
import { explain } from '../explain.ts';
import { REGION } from '../machine/memory.ts';
import { Breakpoints } from './breakpoints.ts';
import { compile } from './expression/compile.ts';
import { splitAddress } from './expression/values.ts';
import { Replay } from './replay.ts';
import { Scene } from './scene.ts';
import * as searches from './searches.ts';
import type { Stops, Who } from './searches.ts';
import type { Span, Target } from './target.ts';
import { roundOf, timeAt } from './time.ts';
import { Paused, Timeline, type Found, type Position } from './timeline.ts';
import { Travel } from './travel.ts';
import type { Bookmark, Breakpoint, Extent, ValueNode, View, Wants } from './view-types.ts';

export type Step = 'over' | 'into' | 'out' | 'instruction';

/** What to find the last write to. */
export type Written =
  | { expression: string; frame: number }
  | { sharedOffset: number; bytes: number }
  | { buffer: string; index: number };

export interface DebuggerOptions {
  /** Lets messages in during a long move. */
  breathe?: () => Promise<void>;
  checkpointBytes?: number;
}

const CHECKPOINT_BYTES = 256 * 1024 ** 2;
const MOST_UNDONE = 10_000;

const atLine: Stops = ({ startsLine }) => startsLine;

/** A session. One call at a time; only `pause` may come during another. */
export class Debugger {
  readonly replay: Replay;
  /** Breakpoints then stop only the focused thread. */
  isFollowingFocus = false;
  private readonly timeline: Timeline;
  private readonly travel: Travel;
  private breakpoints: Breakpoints;
  private position!: Position;
  private who: Who = { call: 0, block: 0, thread: 0 };
  /** Where each of the steps that led here was taken from, so that a step back undoes it exactly. */
  private trail: { step: Step; from: Position }[] = [];

  private constructor(target: Target, options: DebuggerOptions) {
    this.replay = new Replay(target, options.checkpointBytes ?? CHECKPOINT_BYTES);
    this.timeline = new Timeline(this.replay, options.breathe ?? (() => Promise.resolve()));
    this.travel = new Travel(this.replay, this.timeline);
    this.breakpoints = new Breakpoints(this.replay, []);
  }

  /** Stops on the first kernel's first line. Throws a `RunFailure` for what cannot run. */
  static async open(target: Target, options: DebuggerOptions = {}): Promise<Debugger> {
    try {
      const session = new Debugger(target, options);
      await session.replay.prepare(new Set());
      session.replay.start();
      await session.goToLaunch(target.firstLaunch);
      return session;
    } catch (error) {
      throw explain(error, { ...target, module: target.layout.module });
    }
  }

  get extent(): Extent {
    const { work, isEnd } = this.timeline.extent;
    return { work, isEnd };
  }

  pause(): void {
    this.timeline.isPausing = true;
  }

  setBreakpoints(list: readonly Breakpoint[]): void {
    this.breakpoints = new Breakpoints(this.replay, list);
  }

  /** `frame` is the one in the call stack that "over" and "out" are meant for. */
  step(step: Step, frame = 0): Promise<void> {
    const { position: from, trail } = this;
    return this.move('forward', async () => {
      const { entries, status } = await this.scene(0);
      await this.replay.prepare(this.breakpoints.places);
      const stops = stopsOf(step, entries.length - frame);
      const search = searches.steps(this.replay, this.who, stops, this.breakpoints);
      const found =
        status.state === 'done' ? undefined : await this.timeline.after(from.time, search);
      const hasMoved = found && !found.edge && found.time !== from.time;
      this.trail = hasMoved ? [...trail.slice(-MOST_UNDONE), { step, from }] : trail;
      return hasMoved ? found : { ...from, note: 'This thread has nothing more to do.' };
    });
  }

  stepBack(step: 'over' | 'instruction'): Promise<void> {
    const { position: from, trail } = this;
    const last = trail.at(-1);
    return this.move('back', async () => {
      if (last && (last.step === 'instruction') === (step === 'instruction')) {
        this.trail = trail.slice(0, -1);
        return { ...last.from, note: undefined };
      }
      const { entries, status } = await this.scene(0);
      const stops: Stops = (place, depth) =>
        step === 'instruction' ? isInstruction(place) : place.startsLine && depth <= entries.length;
      const search = searches.steps(this.replay, this.who, stops);
      let found = await this.timeline.before(from.time, search);
      // From the middle of a line, its own start would look like no step at all.
      const isWithin = status.state === 'active' && !status.stack[0]!.place.startsLine;
      if (step === 'over' && isWithin && found && !found.edge) {
        const earlier = await this.timeline.before(found.time, search);
        if (!earlier?.edge) found = earlier;
      }
      return found && !found.edge ? found : { ...from, note: 'This is where the thread starts.' };
    });
  }

  continue(): Promise<void> {
    return this.move('forward', () => this.nextHit(this.breakpoints));
  }

  /** Takes the focused thread to a line. If it never gets there, any thread will do. */
  runTo(cursor: Breakpoint): Promise<void> {
    const { replay, timeline, position, who, breakpoints } = this;
    return this.move('forward', async () => {
      const { places } = new Breakpoints(replay, [cursor]);
      if (places.size === 0)
        return { ...position, note: `Line ${cursor.line} has no code that these kernels run.` };
      await replay.prepare(breakpoints.places);
      const search = searches.steps(replay, who, (place) => places.has(place), breakpoints);
      const isDone = (await this.scene(0)).status.state === 'done';
      const found = isDone ? undefined : await timeline.after(position.time, search);
      if (found && !found.edge) return found;
      return this.nextHit(new Breakpoints(replay, [...breakpoints.list, cursor]));
    });
  }

  reverse(): Promise<void> {
    const { replay, timeline, position, who, breakpoints } = this;
    return this.move('back', async () => {
      await replay.prepare(breakpoints.places);
      const search = searches.hits(replay, breakpoints, who, this.isFollowingFocus);
      const found =
        breakpoints.places.size > 0 ? await timeline.before(position.time, search) : undefined;
      if (found) return found;
      const start = await this.travel.toThread({ call: 0, block: 0, thread: 0 }, atLine);
      return { ...start, note: 'This is the start of the run.' };
    });
  }

  /** A thread that is under way is looked at where it is. Any other is taken to the current line. */
  focus(block: number, thread: number): Promise<void> {
    const { position, replay } = this;
    return this.move('back', async () => {
      const scene = await this.scene(0);
      const { blockCount, threadCount } = replay.progress.launch;
      if (!(block >= 0 && block < blockCount && thread >= 0 && thread < threadCount))
        return { ...position, note: 'The launch has no such thread.' };
      const state = block === position.block ? scene.statusOf(thread).state : 'unstarted';
      if (state !== 'unstarted' && state !== 'done') return { time: position.time, block, thread };
      const [{ file, line } = { file: '', line: 0 }] = scene.entries;
      return this.travel.toLine({ ...this.who, block, thread }, file, line);
    });
  }

  goToLaunch(launch: number): Promise<void> {
    return this.move('back', () => this.travel.toThread(this.whoIn(launch, 0, 0), atLine));
  }

  scrub(work: number): Promise<void> {
    return this.move('back', () => this.travel.toWork(work, this.who));
  }

  goToMoment(moment: Moment): Promise<void> {
    return this.move('back', async () => {
      const { call } = this.whoIn(moment.launch, 0, 0);
      const { groups, threads } = this.replay.factsOf(call);
      const [block, thread] = [flatIndex(moment.block, groups), flatIndex(moment.thread, threads)];
      return this.travel.toMoment({ call, block, thread }, moment);
    });
  }

  goToBookmark(bookmark: Bookmark): Promise<void> {
    const { launch, block, thread } = bookmark;
    return this.move('back', () =>
      this.travel.toBookmark(this.whoIn(launch, block, thread), bookmark),
    );
  }

  /** For an element of the result, that is the last write of the whole run. */
  whoWrote(written: Written): Promise<void> {
    const { replay, timeline, position, who } = this;
    return this.move('back', async () => {
      const span = await this.spanOf(written);
      if (!span) return { ...position, note: 'That is not in shared or global memory.' };
      const until = 'buffer' in written ? (await this.travel.toEnd(who)).time + 1 : position.time;
      const isShared = span.region === REGION.shared;
      const found = await timeline.before(
        until,
        searches.writes(replay, span, isShared ? who : undefined),
      );
      if (found) return { ...found, note: 'This thread is about to write it.' };
      const when = 'buffer' in written ? '' : ' before now';
      return { ...position, note: `No thread wrote it${when}, so it is as it was at the start.` };
    });
  }

  /** Takes the run further, so that its length becomes known. */
  async survey(ms: number): Promise<void> {
    const { replay, timeline } = this;
    const until = performance.now() + ms;
    timeline.isPausing = false;
    const furthest = replay.checkpoints.latest(() => true);
    await timeline
      .run(furthest, Infinity, () => performance.now() < until, {})
      .catch((error: unknown) => {
        if (!(error instanceof Paused)) throw error;
      });
  }

  async evaluate(expression: string, frame: number): Promise<ValueNode> {
    return (await this.scene(frame)).shower.expression(expression, { [expression]: 16 });
  }

  /** For the pointer over a line of the source, where a name may be another variable's. */
  async hover(expression: string, frame: number, line: number): Promise<ValueNode | undefined> {
    const scene = await this.scene(frame);
    return scene.sharesNamesWith(line, expression) ? this.evaluate(expression, frame) : undefined;
  }

  async view(wants: Wants): Promise<View> {
    const { replay, position, timeline } = this;
    const scene = await this.scene(wants.frame);
    const { target, progress } = replay;
    const { groups, threads } = progress.launch;
    const { block, thread } = position;
    const fault = timeline.fault?.time === position.time ? timeline.fault : undefined;
    const failure = fault && explain(fault.error, { ...target, module: target.layout.module });
    const { firstLaunch: first, calls } = target;
    return {
      ...scene.describe(wants),
      bookmark: {
        ...{ launch: first + progress.call, time: position.time - timeAt(progress.firstRound) },
        ...{ block, thread, line: scene.entries[0]?.line ?? 0 },
      },
      launch: { first, count: calls.length, kernel: calls[progress.call]!.kernel, groups, threads },
      focus: {
        block: tripleAt(block, groups),
        thread: tripleAt(thread, threads),
        state: scene.status.state,
      },
      note: failure instanceof RunFailure ? failure.diagnostics[0]!.message : position.note,
      isFault: fault !== undefined,
      stack: scene.entries.map(({ name, file, line }) => ({ name, file, line })),
      frame: scene.frame,
      output: replay.output.upTo(roundOf(position.time)),
      work: progress.work + (timeline.stop?.running?.place.index ?? 0),
      breakpoints: this.breakpoints.states,
    };
  }

  private async nextHit(breakpoints: Breakpoints): Promise<Position> {
    const { replay, who } = this;
    await replay.prepare(breakpoints.places);
    const search = searches.hits(replay, breakpoints, who, this.isFollowingFocus);
    return (await this.timeline.after(this.position.time, search)) ?? this.travel.toEnd(who);
  }

  private whoIn(launch: number, block: number, thread: number): Who {
    const { firstLaunch, calls } = this.replay.target;
    return { call: Math.min(Math.max(0, launch - firstLaunch), calls.length - 1), block, thread };
  }

  private async spanOf(written: Written): Promise<Span | undefined> {
    if ('buffer' in written) return this.replay.target.elementOf?.(written.buffer, written.index);
    if ('sharedOffset' in written)
      return { region: REGION.shared, offset: written.sharedOffset, bytes: written.bytes };
    const { names, activation, shower } = await this.scene(written.frame);
    if (!shower.expression(written.expression, {}).isTraceable) return undefined;
    const { address, type } = compile(written.expression, names);
    return { ...splitAddress(address!(activation)), bytes: type.size };
  }

  private async scene(frame: number): Promise<Scene> {
    const { timeline, position } = this;
    await timeline.surely(() => timeline.seek(position.time));
    return new Scene(this.replay, timeline.stop!.running, position, frame);
  }

  /** A move forward that is paused ends where it has come to, and any other where it began. */
  private async move(way: 'forward' | 'back', find: () => Promise<Found>): Promise<void> {
    const { timeline, replay } = this;
    // The first move starts from nowhere.
    const from = this.position as Position | undefined;
    timeline.isPausing = false;
    this.trail = [];
    let found: Position;
    try {
      found = await find();
    } catch (error) {
      if (!(error instanceof Paused)) throw error;
      const { round } = replay.progress;
      const hasMoved = !from || (way === 'forward' && round > roundOf(from.time));
      const paused = hasMoved
        ? await timeline.surely(() => this.travel.toRound(round, this.who))
        : from;
      found = { ...paused, note: 'Paused.' };
    }
    while (!(await timeline.surely(() => timeline.seek(found.time)))) {
      if (!timeline.fault || timeline.fault.time === found.time)
        throw new Error('a replay went another way');
      found = timeline.fault;
    }
    const { time, block, thread, note } = found;
    this.position = { time, block, thread, note };
    this.who = { call: replay.progress.call, block, thread };
  }
}

/** A function's entry is a place too, but no line of the PTX. */
const isInstruction = ({ site }: Parameters<Stops>[0]): boolean =>
  site.instruction.opcode !== 'entry';

/** Leaving a function stops in the middle of the line that called it. */
function stopsOf(step: Step, from: number): Stops {
  if (step === 'instruction') return isInstruction;
  const deepest = { into: Infinity, over: from, out: from - 1 }[step];
  return (place, depth) =>
    (place.startsLine && depth <= deepest) ||
    (depth < from && place.frames.length > 0 && !place.isPrologue);
}

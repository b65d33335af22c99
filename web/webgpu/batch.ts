import type { KernelCall, Triple } from '../../core/device.ts';
import { failure } from '../../core/diagnostics.ts';
import { tripleAt } from '../../core/indices.ts';
import { elementCount } from '../../core/scalar.ts';
import { formatCount } from '../../core/wording.ts';
import { REGION } from '../../ptx/machine/memory.ts';
import { refusal } from '../../ptx/wgsl/explain-refusal.ts';
import { GAVE_UP, MOST_SLOTS, REPORT } from '../../ptx/wgsl/interface.ts';
import { callThatGaveUp, readFault, readPrinted } from '../../ptx/wgsl/read-report.ts';
import type { TranslatedCall, Translator } from '../../ptx/wgsl/translator.ts';
import type { Dispatcher, Pass, Reported } from './dispatcher.ts';
import { FEWEST_THREADS, nextRounds, sliceFrom, type Pace } from './slices.ts';

const TOO_MUCH_OUTPUT = 'The kernel printed too much at once for WebGPU. Print from fewer threads.';
/** A set of timers holds two for each. */
const MOST_PASSES = 2048;
const MOST_SAVED_BYTES = 64 << 20;
const FIRST_ROUNDS = 4;
/** A block that waits for another spends its whole turn on that. */
const MOST_ROUNDS = { turns: 256, paused: 1 << 24 };

export interface BatchContext {
  translator: Translator;
  dispatcher: Dispatcher;
  paceOf(kernel: string): Pace;
  /** Absent while output is muted. */
  print: ((text: string) => void) | undefined;
  onProgress(share: number): void;
}

interface Box {
  origin: Triple;
  size: Triple;
}

/** A launch, and the first of its blocks that has yet to run. */
interface Place {
  call: number;
  block: number;
}

/** Runs launches that were queued together, in pieces that each take a fraction of a second. */
export class Batch {
  private readonly calls: TranslatedCall[];
  private readonly times: number[];

  constructor(
    private readonly launches: readonly KernelCall[],
    private readonly context: BatchContext,
  ) {
    this.calls = launches.map((launch) => context.translator.translate(launch));
    this.times = launches.map(() => 0);
  }

  /** Gives each launch's time. */
  async run(): Promise<number[]> {
    for (let place: Place = { call: 0, block: 0 }; place.call < this.calls.length;) {
      if (this.isSaved(place)) place = await this.runSaved(place);
      else place = await (this.isLean(place) ? this.runLean(place) : this.runSlices(place));
      if (place.block > 0) this.context.onProgress(place.block / this.blocksOf(place));
    }
    return this.times;
  }

  /** Gives the place to go on from, which is `start` again if a loop went on for too long. */
  private async runSlices(start: Place): Promise<Place> {
    const { dispatcher } = this.context;
    const passes: Pass[] = [];
    let [place, load] = [start, 0];
    do {
      const { pass, blocks, share } = this.sliceAt(place, this.calls[place.call]!);
      passes.push(pass);
      load += share;
      place = this.after(place, blocks);
    } while (
      load < 0.5 &&
      passes.length < MOST_PASSES &&
      place.call < this.calls.length &&
      !this.isSaved(place) &&
      !this.isLean(place)
    );

    const reported = await dispatcher.run(passes);
    const slices = passes.map(({ call, dispatches: [dispatch] }, at) => ({
      call: dispatch!.call,
      threads: elementCount(dispatch!.size) * call.translation.threads,
      ms: reported.times[at]!,
    }));
    const gaveUp = callThatGaveUp(reported.header);
    if (gaveUp !== undefined) {
      const longest = slices
        .filter(({ call }) => call === gaveUp)
        .reduce((a, b) => (a.ms > b.ms ? a : b));
      this.paceOf(longest).gaveUp(longest.threads, longest.ms);
      dispatcher.undo();
      return start;
    }
    for (const slice of slices)
      this.paceOf(slice).finished(slice.threads, slice.ms, reported.header[REPORT.used]! > 0);
    this.accept(passes, reported);
    return place;
  }

  private async runLean(start: Place): Promise<Place> {
    const { translator, dispatcher } = this.context;
    const launched = translator.translate(this.launches[start.call]!, 'lean');
    const { pass, blocks } = this.sliceAt(start, launched);
    const { header, times } = await dispatcher.run([pass]);
    const [pace, threads, ms] = [
      this.paceOf(start),
      blocks * launched.translation.threads,
      times[0]!,
    ];
    const doubt = callThatGaveUp(header) === undefined ? header[REPORT.doubt] : GAVE_UP;
    if (doubt === 0) {
      pace.finished(threads, ms, false);
      this.times[start.call]! += ms;
      return this.after(start, blocks);
    }
    if (doubt === GAVE_UP) pace.gaveUp(threads, ms);
    else pace.doubted();
    dispatcher.undo();
    return start;
  }

  /** `share` is how much of a whole slice it is. */
  private sliceAt(
    place: Place,
    launched: TranslatedCall,
  ): { pass: Pass; blocks: number; share: number } {
    const pace = this.paceOf(place);
    const { threads } = launched.translation;
    const most = Math.max(1, Math.floor(pace.threads / threads));
    const box = this.boxFrom(place, most);
    const blocks = elementCount(box.size);
    const dispatch = {
      ...box,
      call: place.call,
      slot: 0,
      turn: 0,
      laps: pace.lapsFor(blocks * threads),
    };
    return { pass: { call: launched, dispatches: [dispatch] }, blocks, share: blocks / most };
  }

  /** As many blocks as can be saved are resident together, and have turns until all have ended. */
  private async runSaved(place: Place): Promise<Place> {
    const { translator, dispatcher } = this.context;
    const { call } = place;
    const launched = (this.calls[call] = translator.translate(this.launches[call]!, 'paused'));
    const { form, savedBytes, threads } = launched.translation;
    const room = Math.min(MOST_SLOTS, Math.ceil(MOST_SAVED_BYTES / savedBytes));
    let boxes =
      form === 'turns'
        ? this.singleBlocks(place, room)
        : [{ ...this.boxFrom(place, Math.min(room, (4 * FEWEST_THREADS) / threads)), slot: 0 }];
    const blocks = boxes.reduce((sum, { size }) => sum + elementCount(size), 0);
    const saved = await dispatcher.createSaved(blocks * savedBytes);
    try {
      for (let turn = 0, rounds = FIRST_ROUNDS; boxes.length > 0; turn++) {
        const dispatches = boxes.map((box) => ({ ...box, call, turn, laps: rounds }));
        const passes = [{ call: launched, dispatches, saved }];
        const reported = await dispatcher.run(passes);
        this.accept(passes, reported);
        boxes = boxes.filter(({ slot }) => reported.header[REPORT.unfinished + slot]);
        rounds = nextRounds(
          rounds,
          reported.times[0]!,
          form === 'turns' ? MOST_ROUNDS.turns : MOST_ROUNDS.paused,
        );
      }
    } finally {
      saved.destroy();
    }
    return this.after(place, blocks);
  }

  /** Only between dispatches does WebGPU order what one block writes before what another reads. */
  private singleBlocks(place: Place, room: number): (Box & { slot: number })[] {
    const blocks = this.blocksOf(place);
    if (this.calls[place.call]!.program.synchronizesGrid) {
      const why = `it synchronises its grid, which needs all ${formatCount(blocks)} blocks at once, and there is room for ${formatCount(room)}.`;
      if (blocks > room) throw refusal('cooperative-launch', why);
      this.context.dispatcher.clear(REGION.grid);
    }
    return Array.from({ length: Math.min(room, blocks - place.block) }, (_, slot) => ({
      ...this.boxFrom({ ...place, block: place.block + slot }, 1),
      slot,
    }));
  }

  /** Counts the passes' times, prints what they printed, and throws for a fault. */
  private accept(passes: readonly Pass[], { times, header, printed, overflows }: Reported): void {
    const { translator, print } = this.context;
    passes.forEach(({ dispatches }, at) => (this.times[dispatches[0]!.call]! += times[at]!));
    if (printed.length > 0) print?.(readPrinted(printed, overflows, this.calls, translator));
    const fault = readFault(header, this.calls, translator);
    if (fault) throw fault;
    if (overflows && print) throw failure('limit', 'max-output', TOO_MUCH_OUTPUT);
  }

  private boxFrom({ call, block }: Place, mostBlocks: number): Box {
    const { groups } = this.calls[call]!.facts;
    const origin = tripleAt(block, groups);
    return {
      origin,
      size: sliceFrom(groups, origin, mostBlocks, this.context.dispatcher.longestSide),
    };
  }

  private after(place: Place, blocks: number): Place {
    const [call, block] = [place.call, place.block + blocks];
    return block < this.blocksOf(place) ? { call, block } : { call: call + 1, block: 0 };
  }

  private isSaved(place: Place): boolean {
    return this.calls[place.call]!.translation.form === 'turns' || this.paceOf(place).needsPauses;
  }

  private isLean(place: Place): boolean {
    const { form, threads } = this.calls[place.call]!.translation;
    return form === 'structured' && this.paceOf(place).prefersLean(this.blocksOf(place) * threads);
  }

  private blocksOf({ call }: Place): number {
    return elementCount(this.calls[call]!.facts.groups);
  }

  private paceOf({ call }: Pick<Place, 'call'>): Pace {
    return this.context.paceOf(this.launches[call]!.kernel);
  }
}

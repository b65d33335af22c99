import type { Launch } from '../machine/launch.ts';

/** Runs a launch on, until it is done or `isEnough` says so between two rounds. */
export type RunUntil = (isEnough: () => boolean) => void | Promise<void>;

/** Runs stretches of a launch on this thread, and knows how quick the latest was. */
export class OwnThread {
  private msEach = 0;

  constructor(
    readonly launch: Launch,
    private readonly runUntil: RunUntil,
    private readonly trialMs: number,
  ) {}

  msTo(block: number): number {
    return this.msEach * (block - this.launch.finishedBlocks);
  }

  blocksIn(ms: number): number {
    return Math.ceil(ms / this.msEach);
  }

  async runTo(block: number, isCut = (): boolean => false): Promise<void> {
    const { launch } = this;
    const [startedAt, first] = [performance.now(), launch.finishedBlocks];
    if (first >= block) return;
    await this.runUntil(
      () => launch.isBetweenBlocks && (launch.finishedBlocks >= block || isCut()),
    );
    this.msEach = (performance.now() - startedAt) / (launch.finishedBlocks - first);
  }

  /** Runs for a trial's time, but not past the block. */
  measure(block: number): Promise<void> {
    const count = this.blocksIn(this.trialMs) || 0;
    return this.runTo(Math.min(block, this.launch.finishedBlocks + count));
  }
}

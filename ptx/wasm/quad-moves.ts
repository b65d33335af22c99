import { AT } from '../machine/memory.ts';
import { control, i32, v128, type Code } from './encode.ts';
import { splat } from './vector-primitives.ts';

export const LANES = [0, 1, 2, 3];

const markOf = (place: Code): Code => i32.add(place, i32.load(i32.constant(0), AT.marks));

/** The ways in which one access moves four lanes' values, at places that have been checked. */
export class QuadMoves {
  constructor(
    private readonly bytes: number,
    /** A store's words, and the locals for a load's. */
    private readonly stored: Code[],
    private readonly loaded: number[],
    private readonly marks: boolean,
  ) {}

  apart(places: Code[]): Code {
    const size = Math.min(this.bytes, 4);
    return [
      places.map((place, lane) => [
        this.mark(place),
        this.stored.map((value, index) => v128.storeLane(size, place, 4 * index, value, lane)),
      ]),
      this.loaded.map((local, index) => {
        const gather = (into: Code, place: Code, lane: number): Code =>
          v128.loadLane(size, place, 4 * index, into, lane);
        return control.set(local, places.reduce(gather, v128.zero));
      }),
    ];
  }

  /** A word each, one after another. */
  inARow(place: Code): Code {
    return [
      this.marks ? v128.store(markOf(place), 0, splat(-1)) : [],
      this.loaded.map((local) => control.set(local, v128.load(place, 0))),
      this.stored.map((value) => v128.store(place, 0, value)),
    ];
  }

  /** The same word for all. */
  loadAlike(place: Code): Code {
    return [this.mark(place), control.set(this.loaded[0]!, v128.loadSplat(place, 0))];
  }

  private mark(place: Code): Code {
    return Array.from({ length: this.marks ? Math.ceil(this.bytes / 4) : 0 }, (_, word) =>
      v128.storeLane(Math.min(this.bytes, 4), markOf(place), 4 * word, splat(-1), 0),
    );
  }
}

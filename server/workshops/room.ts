import { joinPath } from '../../core/workshop/addresses.ts';
import type { BoardChange, LiveMessage } from '../../core/workshop/live.ts';
import type {
  Desk,
  Place,
  Presentation,
  Progress,
  Seat,
  Work,
  Workshop,
} from '../../core/workshop/model.ts';
import type { Refusal } from '../http/access.ts';
import type { StoredSeat } from '../store/seats.ts';
import type { StoredWorkshop, WorkshopStore } from '../store/workshops.ts';
import { started } from './progress.ts';
import { refusal, seatRemoved, workshopDeleted } from './refuse.ts';

const BOARD_EVERY_MS = 250;

/** One live connection. */
export interface Listener {
  /** An instructor has none. */
  readonly seat: string | undefined;
  /** The server's address for the room, as far as this connection tells. */
  readonly origin: string;
  /** The seat whose desk it gets: an attendee's own, or one that an instructor watches. */
  desk: string | undefined;
  send(message: LiveMessage): void;
  end(reason: Refusal): void;
}

/** One workshop. Each change is stored first, and then told to those who may know of it. */
export class Room {
  workshop: StoredWorkshop;
  private readonly listeners = new Set<Listener>();
  private presenting: { by: Listener; presentation: Presentation } | undefined;
  private readonly changedSeats = new Set<string>();
  private boardTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly id: string,
    readonly store: WorkshopStore,
  ) {
    this.workshop = store.read(id)!;
  }

  view(origin: string): Workshop {
    return { ...this.workshop, joinUrl: origin + joinPath(this.workshop.code) };
  }

  /** Runs `change` on the store, and tells everyone how the workshop is then. */
  changeWorkshop(change: (store: WorkshopStore) => void): void {
    this.store.atomically(() => change(this.store));
    this.workshop = this.store.read(this.id)!;
    for (const each of this.listeners)
      each.send({ type: 'workshop', workshop: this.view(each.origin) });
  }

  requireOpen(): void {
    if (this.workshop.isClosed)
      throw refusal('workshop-closed', 'The instructor has closed this workshop.');
  }

  /** Throws unless there is such an exercise in that language, and an attendee's is open. */
  requirePlace(place: { exercise: string } & Partial<Place>, seat: string | undefined): void {
    const found = this.workshop.exercises.find(({ id }) => id === place.exercise);
    if (!found)
      throw refusal(
        'not-found',
        `This workshop has no exercise ${JSON.stringify(place.exercise)}.`,
      );
    if (place.language && !found.languages.includes(place.language))
      throw refusal('not-found', `${found.title} has no ${place.language} version.`);
    if (seat && !found.isOpen)
      throw refusal('exercise-closed', `The instructor has not opened ${found.title}.`);
  }

  hasSeat(id: string): boolean {
    return this.store.seats.read(this.id, id) !== undefined;
  }

  seat(id: string): Seat {
    const seat = this.store.seats.read(this.id, id);
    if (!seat) throw refusal('not-found', 'This workshop has no such seat.');
    return { ...seat, isOnline: this.onlineSeats().has(id) };
  }

  addSeat(seat: StoredSeat): void {
    this.store.seats.add(this.id, seat);
    this.tellBoard(seat.id);
  }

  changeSeat(id: string, change: Partial<Pick<Seat, 'at' | 'hand'>>): Seat {
    const seat = { ...this.seat(id), ...change };
    this.store.seats.change(seat);
    this.tellSeat(seat);
    return seat;
  }

  removeSeat(id: string): void {
    this.store.seats.remove(this.seat(id).id);
    if (this.store.shown(this.id)?.seat === id) this.show(null);
    this.store.eraseDeleted();
    for (const each of this.listeners) {
      if (each.seat === id) this.dismiss(each, seatRemoved());
      else if (each.desk === id) this.watch(each, undefined);
    }
    this.tellBoard(id);
  }

  desk(id: string): Desk {
    const { desks } = this.store;
    return {
      seat: this.seat(id),
      progress: desks.progress(id),
      drafts: desks.drafts(id),
      submissions: desks.submissions(id),
      comments: desks.comments(id),
    };
  }

  progressAt(seat: string, exercise: string): Progress | undefined {
    return this.store.desks.progress(seat).find((each) => each.exercise === exercise);
  }

  changeProgress(seat: string, exercise: string, change: (was: Progress) => Progress): Progress {
    const was = this.progressAt(seat, exercise);
    const progress = change(was ?? started(exercise, Date.now()));
    if (JSON.stringify(progress) === JSON.stringify(was)) return progress;
    this.store.desks.setProgress(seat, progress);
    this.tellDesk(seat, { type: 'progress', progress });
    this.tellBoard(seat);
    return progress;
  }

  show(shown: (Work & { seat: string }) | null): void {
    this.store.setShown(this.id, shown);
    for (const each of this.listeners) each.send({ type: 'shown', shown: this.shown() });
  }

  present(by: Listener, presentation: Presentation | null): void {
    if (!presentation && this.presenting?.by !== by) return;
    this.presenting = presentation ? { by, presentation } : undefined;
    for (const each of this.listeners) each.send({ type: 'presentation', presentation });
  }

  watch(listener: Listener, seat: string | undefined): void {
    listener.desk = seat !== undefined && this.hasSeat(seat) ? seat : undefined;
    listener.send({ type: 'desk', desk: listener.desk ? this.desk(listener.desk) : null });
  }

  connectionsOf(seat: string | undefined): Listener[] {
    return [...this.listeners].filter((each) => each.seat === seat);
  }

  enter(listener: Listener): void {
    const { seat, origin } = listener;
    this.listeners.add(listener);
    listener.send({
      type: 'welcome',
      now: Date.now(),
      workshop: this.view(origin),
      presentation: this.presenting?.presentation ?? null,
      shown: this.shown(),
      desk: seat ? this.desk(seat) : null,
      board: seat ? null : this.boardOf(this.store.seats.all(this.id)),
    });
    if (seat) this.tellSeat(this.seat(seat));
  }

  leave(listener: Listener): void {
    if (!this.listeners.delete(listener)) return;
    this.present(listener, null);
    if (listener.seat) this.tellSeat(this.seat(listener.seat));
  }

  /** Ends every connection, for a workshop that has been deleted. */
  empty(): void {
    for (const each of this.listeners) this.dismiss(each, workshopDeleted());
    this.stop();
  }

  /** Nothing is read or sent after this, so the store may close. */
  stop(): void {
    this.listeners.clear();
    clearTimeout(this.boardTimer);
  }

  tellDesk(seat: string, message: LiveMessage): void {
    this.store.onceStored(() => {
      for (const each of this.listeners) if (each.desk === seat) each.send(message);
    });
  }

  private dismiss(listener: Listener, reason: Refusal): void {
    this.listeners.delete(listener);
    listener.end(reason);
  }

  private shown(): Work | null {
    const shown = this.store.shown(this.id);
    return shown && { exercise: shown.exercise, language: shown.language, source: shown.source };
  }

  private onlineSeats(): Set<string | undefined> {
    return new Set([...this.listeners].map(({ seat }) => seat));
  }

  private tellSeat(seat: Seat): void {
    this.tellDesk(seat.id, { type: 'seat', seat });
    this.tellBoard(seat.id);
  }

  private tellBoard(seat: string): void {
    this.changedSeats.add(seat);
    this.boardTimer ??= setTimeout(() => this.sendBoard(), BOARD_EVERY_MS);
  }

  private sendBoard(): void {
    const ids = [...this.changedSeats];
    this.changedSeats.clear();
    this.boardTimer = undefined;
    const instructors = this.connectionsOf(undefined);
    if (instructors.length === 0) return;
    const seats = ids.flatMap((id) => this.store.seats.read(this.id, id) ?? []);
    const removed = ids.filter((id) => seats.every((seat) => seat.id !== id));
    const board = this.boardOf(seats);
    for (const each of instructors) each.send({ type: 'board', ...board, removed });
  }

  private boardOf(seats: StoredSeat[]): BoardChange {
    const online = this.onlineSeats();
    return {
      seats: seats.map((seat) => ({ ...seat, isOnline: online.has(seat.id) })),
      progress: seats.flatMap(({ id }) =>
        this.store.desks.progress(id).map((each) => ({ ...each, seat: id })),
      ),
    };
  }
}

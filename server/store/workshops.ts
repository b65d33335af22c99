import type { Database } from 'better-sqlite3';
import type { Exercise } from '../../core/course/course.ts';
import { outlineExercise, type ExerciseOutline } from '../../core/course/public.ts';
import type { Work, Workshop } from '../../core/workshop/model.ts';
import { DeskStore } from './desks.ts';
import { DEFAULT_QUOTA } from './links.ts';
import { SeatStore } from './seats.ts';
import { fromColumn, statementsOf, toColumn, type Prepare } from './statements.ts';

/** The address to join at depends on who asks. */
export type StoredWorkshop = Omit<Workshop, 'joinUrl'>;
type Settings = Pick<Workshop, 'id' | 'title' | 'seats' | 'isClosed'>;

/** Workshops with their exercises, and through `seats` and `desks` the people in them. */
export class WorkshopStore {
  readonly seats: SeatStore;
  readonly desks: DeskStore;
  private readonly sql: Prepare;
  private readonly putOff: (() => void)[] = [];

  /** It changes the connection's settings, so it needs one of its own. */
  constructor(
    private readonly database: Database,
    quota = DEFAULT_QUOTA,
  ) {
    // A room saves a hundred drafts a second, too many to wait for the disk each time. They still
    // outlive a crash, and after a power cut each page sends its own copy again.
    database.pragma('synchronous = NORMAL');
    const pageSize = Number(database.pragma('page_size', { simple: true }));
    database.pragma(`max_page_count = ${Math.min(Math.ceil(quota / pageSize), 2 ** 31)}`);
    this.sql = statementsOf(database);
    this.seats = new SeatStore(this.sql);
    this.desks = new DeskStore(this.sql);
  }

  atomically<Result>(work: () => Result): Result {
    const earlier = this.putOff.length;
    let result: Result;
    try {
      result = this.database.transaction(work).immediate();
    } catch (error) {
      this.putOff.length = earlier;
      throw error;
    }
    if (!this.database.inTransaction) for (const action of this.putOff.splice(0)) action();
    return result;
  }

  /** Nobody may hear of a write that a crash or a full disk can still undo. */
  onceStored(action: () => void): void {
    if (this.database.inTransaction) this.putOff.push(action);
    else action();
  }

  /** Newest first. */
  ids(): string[] {
    return this.sql('SELECT id FROM workshops ORDER BY rowid DESC').pluck().all() as string[];
  }

  idForCode(code: string): string | undefined {
    const query = 'SELECT id FROM workshops WHERE code = ?';
    return this.sql(query).pluck().get(code) as string | undefined;
  }

  /** The newest that the command line started from this course. */
  idStartedFrom(course: string): string | undefined {
    const query = 'SELECT id FROM workshops WHERE started_from = ? ORDER BY rowid DESC';
    return this.sql(query).pluck().get(course) as string | undefined;
  }

  read(id: string): StoredWorkshop | undefined {
    const row = this.sql(
      'SELECT id, title, code, seats, is_closed AS isClosed, created_at AS createdAt FROM workshops WHERE id = ?',
    ).get(id) as (Omit<StoredWorkshop, 'isClosed'> & { isClosed: number }) | undefined;
    if (!row) return undefined;
    const exercises = this.sql(
      'SELECT outline, is_open FROM exercises WHERE workshop = ? ORDER BY is_added, position',
    ).all(id) as { outline: string; is_open: number }[];
    return {
      ...row,
      isClosed: row.isClosed === 1,
      exercises: exercises.map(({ outline, is_open }) => ({
        ...(fromColumn(outline) as ExerciseOutline),
        isOpen: is_open === 1,
      })),
    };
  }

  add(workshop: Omit<StoredWorkshop, 'exercises' | 'isClosed'>, startedFrom?: string): void {
    this.sql(
      `INSERT INTO workshops (id, code, title, seats, created_at, started_from)
       VALUES (@id, @code, @title, @seats, @createdAt, @startedFrom)`,
    ).run({ ...workshop, startedFrom: startedFrom ?? null });
  }

  change({ id, title, seats, isClosed }: Settings): void {
    const update = 'UPDATE workshops SET title = ?, seats = ?, is_closed = ? WHERE id = ?';
    this.sql(update).run(title, seats, Number(isClosed), id);
  }

  remove(id: string): void {
    this.sql('DELETE FROM workshops WHERE id = ?').run(id);
  }

  /** What was deleted stays in the write-ahead log until this. */
  eraseDeleted(): void {
    this.database.pragma('wal_checkpoint(TRUNCATE)');
  }

  /** Exercises that an instructor added stay, after the course's, unless it now has their ids. */
  setCourse(workshop: string, exercises: readonly Exercise[]): void {
    this.sql('DELETE FROM exercises WHERE workshop = ? AND NOT is_added').run(workshop);
    exercises.forEach((exercise, at) => this.putExercise(workshop, exercise, at, false));
  }

  addExercise(workshop: string, exercise: Exercise): void {
    const last = 'SELECT max(position) FROM exercises WHERE workshop = ?';
    this.putExercise(workshop, exercise, Number(this.sql(last).pluck().get(workshop)) + 1, true);
  }

  setOpen(workshop: string, ids: readonly string[]): void {
    this.sql(
      'UPDATE exercises SET is_open = id IN (SELECT value FROM json_each(?)) WHERE workshop = ?',
    ).run(JSON.stringify(ids), workshop);
  }

  /** As JSON, with its solutions. */
  exerciseText(workshop: string, id: string): string | undefined {
    const query = 'SELECT exercise FROM exercises WHERE workshop = ? AND id = ?';
    return this.sql(query).pluck().get(workshop, id) as string | undefined;
  }

  /** The code that the room is being shown, and whose it is. */
  shown(id: string): (Work & { seat: string }) | null {
    const json = this.sql('SELECT shown FROM workshops WHERE id = ?').pluck().get(id);
    return fromColumn(json as string | null) as (Work & { seat: string }) | null;
  }

  setShown(id: string, shown: (Work & { seat: string }) | null): void {
    this.sql('UPDATE workshops SET shown = ? WHERE id = ?').run(toColumn(shown), id);
  }

  close(): void {
    this.database.close();
  }

  private putExercise(workshop: string, exercise: Exercise, at: number, isAdded: boolean): void {
    this.sql('INSERT OR REPLACE INTO exercises VALUES (?, ?, ?, 1, ?, ?, ?)').run(
      workshop,
      exercise.id,
      at,
      Number(isAdded),
      toColumn(outlineExercise(exercise)),
      toColumn(exercise),
    );
  }
}

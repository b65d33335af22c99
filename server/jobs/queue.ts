/** Who asked. People are told apart by address first, since one person can open many sessions. */
export interface Requester {
  address: string;
  session: string;
}

/** Something that runs a few jobs at a time: a GPU, the CPU, the compilers. */
export interface Lane {
  key: string;
  capacity: number;
}

export class QueueFull extends Error {}

export interface QueueLimits {
  waiting: number;
  waitingPerAddress: number;
}

interface Ticket {
  requester: Requester;
  start(): void;
  onPosition: (position: number) => void;
  position?: number;
}

interface Entry {
  requester: Requester;
  signal: AbortSignal;
  onPosition: (position: number) => void;
  /** Refuse rather than wait. */
  onlyIfFree?: boolean | undefined;
}

const turnKeys = ({ address, session }: Requester): [string, string] => [
  address,
  `${address} ${session}`,
];

/** One lane's line. Whoever has waited longest since their last turn goes next. */
class Line {
  waiting: Ticket[] = [];
  readonly running = new Set<Ticket>();
  private clock = 0;
  private lastTurn = new Map<string, number>();

  constructor(readonly capacity: number) {}

  add(ticket: Ticket): void {
    // A newcomer goes ahead of whoever just had a turn, and behind all who have waited through it.
    for (const key of turnKeys(ticket.requester)) {
      if (!this.lastTurn.has(key)) this.lastTurn.set(key, this.clock - 0.5);
    }
    this.waiting.push(ticket);
    this.advance();
  }

  remove(ticket: Ticket): void {
    this.running.delete(ticket);
    this.waiting = this.waiting.filter((other) => other !== ticket);
    const present = [...this.waiting, ...this.running].flatMap((each) => turnKeys(each.requester));
    this.lastTurn = new Map(present.map((key) => [key, this.lastTurn.get(key)!]));
    this.advance();
  }

  private advance(): void {
    while (this.running.size < this.capacity && this.waiting.length > 0) {
      const ticket = takeNext(this.waiting, this.lastTurn, ++this.clock);
      this.running.add(ticket);
      ticket.start();
    }
    const [rest, turns] = [[...this.waiting], new Map(this.lastTurn)];
    for (let position = 1; rest.length > 0; position++) {
      const ticket = takeNext(rest, turns, this.clock + position);
      if (ticket.position !== position) ticket.onPosition((ticket.position = position));
    }
  }
}

function takeNext(tickets: Ticket[], lastTurn: Map<string, number>, now: number): Ticket {
  const turnsOf = (ticket: Ticket): number[] =>
    turnKeys(ticket.requester).map((key) => lastTurn.get(key)!);
  const next = tickets.reduce((best, ticket) => {
    const [ours, theirs] = [turnsOf(ticket), turnsOf(best)];
    return (ours[0]! - theirs[0]! || ours[1]! - theirs[1]!) < 0 ? ticket : best;
  });
  tickets.splice(tickets.indexOf(next), 1);
  for (const key of turnKeys(next.requester)) lastTurn.set(key, now);
  return next;
}

/** A bounded queue that is fair between people. */
export class FairQueue {
  private readonly lines = new Map<string, Line>();

  constructor(private readonly limits: QueueLimits) {}

  /** Resolves when it is the requester's turn, with the function that ends the turn. */
  async enter(lane: Lane, entry: Entry): Promise<() => void> {
    const { requester, signal, onPosition } = entry;
    signal.throwIfAborted();
    const line = this.lines.get(lane.key) ?? new Line(lane.capacity);
    this.lines.set(lane.key, line);
    if (line.running.size >= line.capacity) this.admitToWait(entry);

    return new Promise((resolve, reject) => {
      const leave = (): void => {
        line.remove(ticket);
        reject(signal.reason as Error);
      };
      const start = (): void => {
        signal.removeEventListener('abort', leave);
        resolve(() => line.remove(ticket));
      };
      const ticket: Ticket = { requester, onPosition, start };
      signal.addEventListener('abort', leave);
      line.add(ticket);
    });
  }

  private admitToWait({ requester, onlyIfFree }: Entry): void {
    if (onlyIfFree) throw new QueueFull('The host is busy.');
    const waiting = [...this.lines.values()].flatMap((line) => line.waiting);
    const own = waiting.filter((ticket) => ticket.requester.address === requester.address).length;
    if (own >= this.limits.waitingPerAddress) {
      throw new QueueFull(
        `${own} runs from your address are waiting already. Try again when one has finished.`,
      );
    }
    if (waiting.length >= this.limits.waiting) {
      throw new QueueFull(
        `The queue is full, with ${waiting.length} runs waiting. Try again in a moment.`,
      );
    }
  }
}

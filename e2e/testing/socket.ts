import { once } from 'node:events';
import { WebSocket, type ClientOptions } from 'ws';
import type { RunEvent } from '../../core/events.ts';
import type { RunRequest } from '../../core/playground.ts';
import { decodeServerMessage, PROTOCOL_VERSION, type ServerMessage } from '../../core/protocol.ts';
import { resultOf, RunRecord, type RunResult } from '../../core/result.ts';

export interface StartedRun {
  id: number;
  events: RunEvent[];
  /** Resolves once such an event has arrived. Rejects if the run ends or is refused without one. */
  until(test: (event: RunEvent) => boolean): Promise<unknown>;
  result: Promise<RunResult>;
}

/** A client of `/ws` that keeps every message. */
export class Client {
  readonly messages: ServerMessage[] = [];
  readonly socket: WebSocket;
  private nextId = 1;

  constructor(url: string, options?: ClientOptions) {
    this.socket = new WebSocket(`${url}/ws`, options).setMaxListeners(0);
    this.socket.on('message', (data: Buffer, isBinary) => {
      this.messages.push(decodeServerMessage(isBinary ? data : data.toString()));
    });
  }

  static async greeted(url: string, options?: ClientOptions): Promise<Client> {
    const client = new Client(url, options);
    await once(client.socket, 'open');
    client.send({ type: 'hello', version: PROTOCOL_VERSION });
    await client.message((message) => message.type === 'welcome');
    return client;
  }

  send(message: unknown): void {
    this.socket.send(JSON.stringify(message));
  }

  /** The first message that passes, whether it has arrived yet or not. Rejects if none can come. */
  message(test: (message: ServerMessage) => boolean): Promise<ServerMessage> {
    return new Promise((resolve, reject) => {
      let seen = 0;
      const look = (): void => {
        const found = this.messages.slice(seen).find(test);
        seen = this.messages.length;
        if (!found && this.socket.readyState !== WebSocket.CLOSED) return;
        this.socket.off('message', look).off('close', look);
        if (found) resolve(found);
        else reject(new Error('The socket closed before the awaited message.'));
      };
      this.socket.on('message', look).on('close', look);
      look();
    });
  }

  start(request: RunRequest): StartedRun {
    const id = this.nextId++;
    const eventOf = (message: ServerMessage): RunEvent[] =>
      message.type === 'event' && message.id === id ? [message.event] : [];
    const events = (): RunEvent[] => this.messages.flatMap(eventOf);
    const isLast = (message: ServerMessage): boolean =>
      (message.type === 'error' && message.id === id) ||
      eventOf(message).some(({ type }) => type === 'done');
    const until: StartedRun['until'] = async (test) => {
      let hasCome = false;
      const last = await this.message(
        (each) => (hasCome = eventOf(each).some(test)) || isLast(each),
      );
      if (hasCome) return last;
      const reasons = events().filter(({ type }) => type === 'diagnostic');
      throw new Error(
        `The run ended before the awaited event: ${JSON.stringify([...reasons, last])}`,
      );
    };
    this.send({ type: 'run', id, request });
    const collect = async (): Promise<RunResult> => {
      await until((event) => event.type === 'done');
      const record = new RunRecord();
      for (const event of events()) record.add(event);
      return resultOf(record);
    };
    let result: Promise<RunResult> | undefined;
    return {
      id,
      until,
      // Only when asked for, since some runs are meant to be refused or dropped.
      get result() {
        return (result ??= collect());
      },
      get events() {
        return events();
      },
    };
  }

  run(request: RunRequest): Promise<RunResult> {
    return this.start(request).result;
  }

  close(): void {
    this.socket.terminate();
  }
}

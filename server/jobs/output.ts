import { StringDecoder } from 'node:string_decoder';
import type { RunEvent } from '../../core/events.ts';
import type { Stream } from './runner-process.ts';

const GATHER_MS = 15;

/** Turns a runner's printed bytes into events: whole characters, a few events a frame, and a cap. */
export class OutputRelay {
  private readonly decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  private pending: { stream: Stream; text: string }[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private room: number,
    private readonly emit: (event: RunEvent) => void,
    private readonly onFull: () => void,
  ) {}

  add(stream: Stream, bytes: Buffer): void {
    if (this.room < 0) return;
    const text = this.decoders[stream].write(bytes.subarray(0, this.room));
    const last = this.pending.at(-1);
    if (last?.stream === stream) last.text += text;
    else if (text) this.pending.push({ stream, text });
    this.timer ??= setTimeout(() => this.flush(), GATHER_MS);
    this.room -= bytes.length;
    if (this.room < 0) this.onFull();
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const output of this.pending.splice(0)) this.emit({ type: 'output', ...output });
  }
}

import type { RunEvent } from '../../core/events.ts';
import type { Job } from '../../core/job.ts';
import { elementCount, sizeOf } from '../../core/scalar.ts';

const MOST_REPORT_BYTES = 64 * 1024 ** 2;
const MOST_DIAGNOSTICS = 10_000;

/** Holds a runner's events to what its job can produce, so that it cannot swamp the server or a page. */
export class EventAudit {
  private reportBytes = 0;
  private bufferBytes = 0;
  private diagnostics = 0;
  private readonly buffers = new Set<string>();
  private arriving = { offset: 0, byteLength: 0 };

  constructor(private readonly job: Job) {}

  /** Throws for an event that an honest runner would not send. */
  check(event: RunEvent, size: number): void {
    this.reportBytes += size;
    if (this.reportBytes > MOST_REPORT_BYTES || !this.allows(event)) {
      throw new Error(`an impossible ${event.type} event`);
    }
  }

  private allows(event: RunEvent): boolean {
    const { limits, maxValues = Infinity } = this.job;
    switch (event.type) {
      case 'queued':
      case 'started':
      case 'output':
      case 'ptx':
      case 'listing':
        return false;
      case 'diagnostic':
        return ++this.diagnostics <= MOST_DIAGNOSTICS;
      case 'buffer': {
        const { name, shape, elementType, byteLength } = event;
        const isNew = this.buffers.size < this.buffers.add(name).size;
        const expected = Math.min(elementCount(shape), maxValues) * sizeOf(elementType);
        this.arriving = { offset: 0, byteLength };
        this.bufferBytes += byteLength;
        return isNew && byteLength === expected && this.bufferBytes <= limits.deviceMemory;
      }
      case 'chunk': {
        const inOrder = event.offset === this.arriving.offset;
        this.arriving.offset += event.bytes.length;
        return inOrder && this.arriving.offset <= this.arriving.byteLength;
      }
      default:
        return true;
    }
  }
}

/** A JSON header and raw bytes in one message: the header's length as a little-endian u32, then both. */

export interface Frame {
  header: unknown;
  payload: Uint8Array;
}

export function encodeFrame(header: unknown, payload: Uint8Array = new Uint8Array()): Uint8Array {
  const json = new TextEncoder().encode(JSON.stringify(header));
  const frame = new Uint8Array(4 + json.length + payload.length);
  new DataView(frame.buffer).setUint32(0, json.length, true);
  frame.set(json, 4);
  frame.set(payload, 4 + json.length);
  return frame;
}

export function decodeFrame(frame: Uint8Array): Frame {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.byteLength);
  const end = frame.length < 4 ? Infinity : 4 + view.getUint32(0, true);
  if (end > frame.length) throw new Error('the frame is shorter than its header');
  return {
    header: JSON.parse(new TextDecoder().decode(frame.subarray(4, end))),
    payload: frame.subarray(end),
  };
}

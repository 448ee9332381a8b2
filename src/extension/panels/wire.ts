// The options that both ends of a page's bridge share. Pages import this file, so it stays free of
// the editor's API.
import { messageOf } from '../../core/problem.js';

interface Packet {
  /** Where birpc puts whatever a call threw. */
  e?: unknown;
}

/** Messages cross as JSON, which would turn an Error into `{}`. */
export const wire = {
  serialize: (packet: Packet): Packet =>
    packet.e ? { ...packet, e: messageOf(packet.e) } : packet,
  deserialize: (packet: Packet): Packet =>
    typeof packet.e === 'string' ? { ...packet, e: new Error(packet.e) } : packet,
  // A call may wait on a model or on the user.
  timeout: -1,
};

import { EventEmitter } from 'node:events';
import { connect } from '../../src/engine/channel.js';

/** Serves the functions across a channel that clones its messages, as the real one does. */
export function linked(functions) {
  const wires = new EventEmitter();
  const port = (to, from) => ({
    send: (message) => setImmediate((sent) => wires.emit(to, sent), structuredClone(message)),
    listen: (listener) => void wires.on(from, listener),
  });
  connect(functions, port('caller', 'server'));
  return connect({}, port('server', 'caller'));
}

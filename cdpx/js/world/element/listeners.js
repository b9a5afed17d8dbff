// Which elements have event listeners. Only CDP can tell, so Go reports them here.
import { naturalize } from './dom.js';

/** Mirrors read.listenerKinds. */
export const Listens = { press: 1, keys: 2, input: 4, drop: 8, wheel: 16 };

/** @type {WeakMap<Node, number>} */
const listenerKinds = new WeakMap();

/**
 * @param {number[]} kinds
 * @param {Node[]} nodes
 */
export function rememberListeners(kinds, nodes) {
  for (const [i, node] of nodes.entries()) {
    naturalize(node); // the frame above is told of the same nodes, and earlier
    listenerKinds.set(node, kinds[i]);
  }
}

/**
 * @param {Node} node
 * @param {number} kind
 */
export function listensFor(node, kind) {
  return ((listenerKinds.get(node) ?? 0) & kind) !== 0;
}

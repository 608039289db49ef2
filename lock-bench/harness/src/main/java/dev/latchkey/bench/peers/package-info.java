/** Clients for the peers: the lock libraries that Latchkey is compared with. */
@NullMarked
package dev.latchkey.bench.peers;

import org.jspecify.annotations.NullMarked;

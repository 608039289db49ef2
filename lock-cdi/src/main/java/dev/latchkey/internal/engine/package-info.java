/**
 * Acquires, renews and releases keys in a store. May import {@code store}, {@code config} and
 * {@code util}.
 *
 * <p>{@code LockEngine} is the entry point. A {@code MultiKeyAcquisition} creates a {@code Waiter}
 * for each key, which queues in that key's {@code WaitQueue} and sends requests to the store. A
 * grant becomes a {@code Lease}, which one {@code HeldLock} uses at a time, and a {@code
 * DefaultLockHandle} gives the held locks to the caller.
 *
 * <p>The state of a key is accessed only on its {@code LockStripe}, so it needs no locks.
 */
@NullMarked
package dev.latchkey.internal.engine;

import org.jspecify.annotations.NullMarked;

/**
 * The API of Latchkey, a distributed lock for Jakarta EE and MicroProfile. Use {@link
 * dev.latchkey.Locked} to lock a method, and {@link dev.latchkey.LockManager} to lock a block of
 * code.
 *
 * <p>The documentation uses these terms:
 *
 * <ul>
 *   <li><b>Key</b>: the name of a lock.
 *   <li><b>Holder</b> and <b>waiter</b>: a caller that has been granted a lock, and one that is
 *       waiting for it.
 *   <li><b>Store</b>: where locks are stored, normally Redis.
 *   <li><b>Lease</b>: the time after which a lock expires unless it is renewed. Renewal is
 *       automatic by default.
 *   <li><b>Fencing token</b>: a number that increases with each conflicting grant of a key, so that
 *       a database can reject writes from an earlier holder.
 *   <li><b>Lost</b>: a lock that expired or was revoked before its holder released it.
 * </ul>
 *
 * <p>No parameter or result is null unless it is marked {@code @Nullable}. This package imports
 * only Jakarta APIs and JSpecify.
 */
@NullMarked
package dev.latchkey;

import org.jspecify.annotations.NullMarked;

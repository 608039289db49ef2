/**
 * The program behind {@code scripts/faults}. A {@code TopologyRun} starts Redis and the {@code
 * Worker} JVMs, and a {@code FaultInjector} executes a seeded {@code FaultSchedule}. The workers
 * record their grants in a shared {@code GrantHistory}, which the {@code HistoryChecker} verifies.
 */
@NullMarked
package dev.latchkey.faults;

import org.jspecify.annotations.NullMarked;

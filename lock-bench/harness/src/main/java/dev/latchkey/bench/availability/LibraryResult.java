package dev.latchkey.bench.availability;

/**
 * The measurements of one library in one trial. The gaps are infinite if grants did not resume.
 *
 * @param gapSeconds the longest interval without a grant on the affected primary's keys
 * @param gapAfterPromotionSeconds the same, counted from the promotion that follows a crash
 * @param unreadySeconds the mean time for which a node's readiness check failed
 */
record LibraryResult(
    double gapSeconds,
    double gapAfterPromotionSeconds,
    int defaultWaitFailureCount,
    int zeroWaitFailureCount,
    int lostLockCount,
    double unreadySeconds) {}

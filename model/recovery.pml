/* Model of docs/recovery.md for one exclusive lock. Property: at most one valid holder.
 * scripts/model runs it, and docs/model-checking.md lists the abstractions and assumptions.
 *
 * Each -DNO_... option removes one rule. Each -DREACH_... option asserts that a state is unreachable.
 *
 * Time is discrete, and every ...Ttl variable counts down in ticks. A paused or partitioned node
 * takes no step. Epochs are unique and increasing across servers, so an epoch identifies a server.
 */
#ifndef NODES
#define NODES 2
#endif
/* The number of nodes that request the lock; the others only take part in the registry. If 1, a
 * server that would grant the lock counts as a holder, which requires FAILOVERS == 0. */
#ifndef CONTENDERS
#define CONTENDERS 2
#endif

/* Durations, in ticks. */
#ifndef GRACE
#define GRACE 3
#endif
#ifndef MIN_RECOVERY
#define MIN_RECOVERY 1
#endif
#ifndef CONFIRMED_WINDOW
#define CONFIRMED_WINDOW 1
#endif
#ifndef PROVISIONAL_WINDOW
#define PROVISIONAL_WINDOW 1
#endif
/* If 0, leases do not expire, and only the validity limit ends a lock. */
#ifndef LEASE
#define LEASE 0
#endif

/* Maximum event counts. */
#ifndef FAILOVERS
#define FAILOVERS 0
#endif
#ifndef RESTARTS
#define RESTARTS 0
#endif
/* Recoveries that a server starts because a request has a higher epoch or counter than its own. */
#ifndef EPOCH_CONFLICTS
#define EPOCH_CONFLICTS 0
#endif
#ifndef DEPARTURES
#define DEPARTURES 0
#endif

/* If 1, the reply to a heartbeat may be lost. */
#ifndef LOST_REPLIES
#define LOST_REPLIES 1
#endif
/* If 1, a recovery may begin with an entry from before the epoch. */
#ifndef STALE_ENTRIES
#define STALE_ENTRIES 0
#endif
/* If 1, the reply to a grant or renewal is a separate step. */
#ifndef DELAYED_GRANTS
#define DELAYED_GRANTS 0
#endif
/* If 1, any heartbeat may execute one tick after its authority check. A heartbeat to a replaced
 * primary can always be delayed. */
#ifndef DELAYED_HEARTBEATS
#define DELAYED_HEARTBEATS 0
#endif
/* If 1, a promoted server runs for any time before the authority names it. */
#ifndef DELAYED_AUTHORITY
#define DELAYED_AUTHORITY 0
#endif
/* If 1, it may also restart during that time, which the protocol assumes does not happen. */
#ifndef RESTART_BEFORE_AUTHORITY
#define RESTART_BEFORE_AUTHORITY 0
#endif

#define NONE NODES
#define HAS_REPLICA (FAILOVERS > 0)
#define LEASE_TTL (LEASE > 0 -> LEASE : 1)
#define BIT(n) (1 << (n))
#define MAX(a, b) ((a) > (b) -> (a) : (b))
#define DECREMENT(ttl) ttl = ttl - (ttl > 0)
#define IS_CONTENDER(n) ((n) < CONTENDERS)

typedef Server {
  byte epoch;               /* 0 for a replica */
  byte sessionTtl[NODES];
  byte confirmedSet;        /* Sessions that were created at or before confirmedVersion */
  byte owner = NONE;
  byte entryTtl;
  byte awaitedSet;
  byte reportedSet;
  byte minimumTtl;
  byte recoveryTtl;         /* 0 during a recovery if the timer has not started */
  byte reportAge;           /* Ticks since the first report, up to CONFIRMED_WINDOW */
  bool isEntryStale;        /* The entry's token is below the epoch */
  bool isRecovering;
  bool hasConfirmedReport;
  bool hasEndedEarly        /* Only for REACH_PURGE */
}

typedef Node {
  byte epoch = 1;
  byte serverIndex;
  byte view;
  byte versionSet;          /* Sessions that were created at or before the view's version */
  byte confirmedTtl;
  byte confirmedReplyTtl;   /* Positive while the last reply counts as the first of two */
  byte limitTtl;
  byte grantWindowTtl;
  byte leaseTtl;
  byte replyLeaseTtl;       /* Positive while a grant or renewal reply is in flight */
  bool isReplyRenewal;
  bool isRenewable;         /* A heartbeat has extended the validity limit in this epoch */
  bool hasStaleCheck;       /* Its server has been replaced since its last authority check */
  bool hasDeparted;
  bool hasReclaimedLock     /* Only for REACH_SURVIVAL */
}

Server servers[2];
Node nodes[NODES];
byte authorityIndex, promotedIndex, lastEpoch = 1;
byte staleCheckAge;         /* Ticks since the authority changed, while a node has a stale check */
byte failoverCount, restartCount, conflictCount, departureCount;

/* Temporary variables, which finishStep resets. Hidden variables would prevent breadth-first search. */
byte i, j, sessionSet, holderCount, checkAge;
bool isReplyLost, isLeaving, isConfirmedReply, isOnlyPrimary, haveAllReported, isGoalReached;

#define NODE nodes[n]
#define SERVER servers[target]
#define STORE servers[nodes[n].serverIndex]
#define IS_VALID(n) (nodes[n].leaseTtl > 0 && nodes[n].limitTtl > 0)
#define IS_CURRENT (!NODE.hasDeparted && NODE.epoch == STORE.epoch)

#ifdef NO_AUTHORITY_CHECK
#define IS_AUTHORITY true
#else
#define IS_AUTHORITY (NODE.serverIndex == authorityIndex)
#endif

/* A heartbeat removes only sessions that expired before its authority check, so a replaced primary
 * removes none that expire after its replacement. */
#if defined(NO_EXPIRY_AT_CHECK) || defined(NO_AUTHORITY_CHECK)
#define EXPIRES_SESSIONS(target) true
#else
#define EXPIRES_SESSIONS(target) (target == authorityIndex)
#endif

#ifdef NO_GRANT_EPOCH_CHECK
#define IS_GRANT_EPOCH true
#else
#define IS_GRANT_EPOCH NODE.isRenewable
#endif

/* Without a replica, the model verifies the stronger claim that the grant window is not needed. */
#if defined(NO_GRANT_WINDOW) || !HAS_REPLICA
#define GRANT_WINDOW 0
#define ACCEPTS_GRANT (IS_GRANT_EPOCH && NODE.limitTtl > 0)
#else
#ifdef NO_PROVISIONAL_WINDOW
#define GRANT_WINDOW CONFIRMED_WINDOW
#else
#define GRANT_WINDOW (NODE.confirmedTtl > 0 -> CONFIRMED_WINDOW : PROVISIONAL_WINDOW)
#endif
#define ACCEPTS_GRANT (IS_GRANT_EPOCH && NODE.limitTtl > 0 && NODE.grantWindowTtl > 0)
#endif

#ifdef NO_RENEWAL_EPOCH_CHECK
#define ACCEPTS_RENEWAL true
#else
#define ACCEPTS_RENEWAL NODE.isRenewable
#endif

#if defined(NO_RENEWAL_DELAY)
#define RENEWAL_DELAY 0
#elif defined(NO_CONFIRMED_DELAY)
#define RENEWAL_DELAY PROVISIONAL_WINDOW
#elif defined(NO_PROVISIONAL_DELAY)
#define RENEWAL_DELAY (haveAllReported -> 0 : CONFIRMED_WINDOW)
#else
#define RENEWAL_DELAY (haveAllReported -> PROVISIONAL_WINDOW : CONFIRMED_WINDOW)
#endif

/* Any node purges a stale entry after any recovery, which includes all that the protocol allows. */
#define IS_FREE(server) (!server.isRecovering && (server.owner == NONE || server.isEntryStale))
#define CAN_GRANT (IS_CONTENDER(n) && NODE.leaseTtl == 0 && IS_FREE(STORE) && (DELAYED_GRANTS || ACCEPTS_GRANT))
#define CAN_RENEW (LEASE > 0 && NODE.leaseTtl > 0 && STORE.owner == n && ACCEPTS_RENEWAL)

inline readSessions(target) {
  sessionSet = 0;
  for (i : 0 .. NODES - 1) { sessionSet = sessionSet | ((SERVER.sessionTtl[i] > 0) << i) }
}

inline writeEntry(target, newOwner, ttl) {
  SERVER.owner = newOwner;
  SERVER.entryTtl = ttl;
  SERVER.isEntryStale = false
}

inline clearRegistry(target) {
  SERVER.confirmedSet = 0;
  for (i : 0 .. NODES - 1) { SERVER.sessionTtl[i] = 0 }
}

inline clearRecovery(target) {
  SERVER.isRecovering = false;
  SERVER.hasConfirmedReport = false;
  SERVER.awaitedSet = 0;
  SERVER.reportedSet = 0;
  SERVER.minimumTtl = 0;
  SERVER.recoveryTtl = 0;
  SERVER.reportAge = 0
}

inline clearReply(n) {
  NODE.replyLeaseTtl = 0;
  NODE.isReplyRenewal = false
}

/* Resets variables that no later step reads, which merges equivalent states. */
inline resetDeadVariables() {
  sessionSet = 0;
  for (j : 0 .. NODES - 1) {
    if
    :: nodes[j].epoch != servers[nodes[j].serverIndex].epoch ->
      nodes[j].versionSet = 0;
      nodes[j].hasStaleCheck = false;
      if
      :: nodes[j].replyLeaseTtl == 0 ->
        nodes[j].isRenewable = false;
#ifndef NO_GRANT_EPOCH_CHECK
        nodes[j].grantWindowTtl = 0
#endif
      :: else
      fi;
      if
      :: nodes[j].epoch < servers[0].epoch && (nodes[j].epoch < servers[1].epoch || servers[1].epoch == 0) ->
        nodes[j].epoch = 0
      :: else
      fi
    :: else
    fi;
    sessionSet = sessionSet | nodes[j].hasStaleCheck
  };
#if HAS_REPLICA && !defined(NO_AUTHORITY_CHECK)
  /* No heartbeat can reach a replaced primary once no node has a stale check. */
  if
  :: sessionSet == 0 && authorityIndex == promotedIndex ->
    staleCheckAge = 0;
    j = 1 - authorityIndex;
    clearRegistry(j);
    for (i : 0 .. NODES - 1) { nodes[i].versionSet = (nodes[i].serverIndex == j -> 0 : nodes[i].versionSet) }
  :: else
  fi
#endif
}

inline finishStep() {
  holderCount = IS_VALID(0) + (CONTENDERS == 1 -> IS_FREE(servers[0]) : IS_VALID(1));
  assert(holderCount <= 1);
  assert(!isGoalReached);
  resetDeadVariables();
  i = 0; j = 0; sessionSet = 0; holderCount = 0; checkAge = 0;
  isReplyLost = false; isLeaving = false; isConfirmedReply = false; isOnlyPrimary = false; haveAllReported = false
}

inline advanceClock() {
  printf("tick\n");
  staleCheckAge = staleCheckAge + (failoverCount > 0 && staleCheckAge < GRACE);
  for (j : 0 .. NODES - 1) {
    DECREMENT(nodes[j].limitTtl);
    DECREMENT(nodes[j].grantWindowTtl);
#if LEASE > 0
    DECREMENT(nodes[j].leaseTtl);
    DECREMENT(nodes[j].replyLeaseTtl);
#endif
#ifndef NO_LIMIT_FINALITY
    nodes[j].leaseTtl = (nodes[j].limitTtl > 0 -> nodes[j].leaseTtl : 0);
#endif
#ifndef NO_VIEW_EXPIRY
    DECREMENT(nodes[j].confirmedTtl);
#endif
#ifndef NO_CONFIRMED_REPLY_EXPIRY
    DECREMENT(nodes[j].confirmedReplyTtl);
#endif
    nodes[j].isReplyRenewal = nodes[j].isReplyRenewal && nodes[j].replyLeaseTtl > 0;
    nodes[j].hasStaleCheck = nodes[j].hasStaleCheck && staleCheckAge < GRACE
  };
  for (j : 0 .. HAS_REPLICA) {
    if
    :: EXPIRES_SESSIONS(j) -> for (i : 0 .. NODES - 1) { DECREMENT(servers[j].sessionTtl[i]) }
    :: else
    fi;
    readSessions(j);
    servers[j].confirmedSet = servers[j].confirmedSet & sessionSet;
#if LEASE > 0
    if :: servers[j].entryTtl <= 1 -> writeEntry(j, NONE, 0) :: else -> servers[j].entryTtl-- fi;
#endif
    DECREMENT(servers[j].minimumTtl);
    servers[j].reportAge = servers[j].reportAge +
      (HAS_REPLICA && servers[j].reportedSet != 0 && servers[j].reportAge < CONFIRMED_WINDOW);
    if :: servers[j].recoveryTtl == 1 -> clearRecovery(j) :: else -> DECREMENT(servers[j].recoveryTtl) fi
  }
}

/* Server steps */

/* If isDated, the restart grace counts from now, and otherwise from the first report. */
inline startRecovery(target, isDated) {
  clearRecovery(target);
  clearRegistry(target);
  writeEntry(target, NONE, 0);
  lastEpoch++;
  SERVER.epoch = lastEpoch;
  SERVER.isRecovering = true;
  SERVER.hasEndedEarly = false;
#ifdef NO_MINIMUM_FROM_FIRST_REPORT
  SERVER.minimumTtl = MIN_RECOVERY;
#endif
  SERVER.recoveryTtl = (isDated -> GRACE : 0)
}

inline changeAuthority() {
  printf("the authority names server %d\n", promotedIndex);
  authorityIndex = promotedIndex;
  staleCheckAge = 0;
  for (i : 0 .. NODES - 1) {
    nodes[i].hasStaleCheck = !nodes[i].hasDeparted && nodes[i].serverIndex != authorityIndex
  }
}

inline promoteServer(target) {
  printf("server %d is promoted\n", target);
  failoverCount++;
  promotedIndex = target;
#ifdef NO_PROMOTION_FROM_FIRST_REPORT
  startRecovery(target, true);
#else
  startRecovery(target, false);
#endif
  if :: !DELAYED_AUTHORITY -> changeAuthority() :: else fi
}

inline restartServer(target) {
  printf("server %d restarts\n", target);
  restartCount++;
  startRecovery(target, true)
}

/* Enabled at any time, so it also covers a flush and a node that only suspects a data loss. */
inline receiveHigherEpoch(target) {
  printf("server %d receives a higher epoch\n", target);
  conflictCount++;
#ifdef NO_CONFLICT_FROM_FIRST_REPORT
  startRecovery(target, true)
#else
  startRecovery(target, false)
#endif
}

inline restoreStaleEntry(target, staleOwner) {
  printf("server %d has a stale entry of node %d\n", target, staleOwner);
  writeEntry(target, staleOwner, LEASE_TTL);
  SERVER.isEntryStale = true
}

#define CAN_PROMOTE (failoverCount < FAILOVERS && promotedIndex == authorityIndex && target != authorityIndex)
#define AWAITS_AUTHORITY (target == promotedIndex && target != authorityIndex)
#define CAN_RESTART (restartCount < RESTARTS && SERVER.epoch > 0 && (RESTART_BEFORE_AUTHORITY || !AWAITS_AUTHORITY))
#define CAN_RESTORE (SERVER.isRecovering && SERVER.reportedSet == 0 && SERVER.owner == NONE)

proctype RunServer(byte target) {
  do
  :: d_step { target == 0 -> advanceClock(); finishStep() }
#if HAS_REPLICA
  :: d_step { CAN_PROMOTE -> promoteServer(target); finishStep() }
#endif
#if DELAYED_AUTHORITY
  :: d_step { AWAITS_AUTHORITY -> changeAuthority(); finishStep() }
#endif
#if RESTARTS > 0
  :: d_step { CAN_RESTART -> restartServer(target); finishStep() }
#endif
#if EPOCH_CONFLICTS > 0
  :: d_step { conflictCount < EPOCH_CONFLICTS && SERVER.epoch > 0 -> receiveHigherEpoch(target); finishStep() }
#endif
#if STALE_ENTRIES
  :: d_step { CAN_RESTORE -> restoreStaleEntry(target, 0) }
  :: d_step { CAN_RESTORE -> restoreStaleEntry(target, 1) }
#endif
  od
}

/* Node steps */

inline reclaimLock() {
  if
  :: IS_VALID(n) && (STORE.owner == NONE || STORE.isEntryStale) ->
    printf("node %d reclaims\n", n);
#ifdef NO_UNCHANGED_LEASE
    NODE.leaseTtl = LEASE_TTL;
#endif
#ifdef REACH_SURVIVAL
    NODE.hasReclaimedLock = true;
#endif
#ifdef NO_RECLAIM_COUNTER
    STORE.isEntryStale = STORE.owner == n;
#else
    STORE.isEntryStale = false;
#endif
    STORE.owner = n;
    STORE.entryTtl = NODE.leaseTtl
  :: else -> NODE.leaseTtl = (IS_VALID(n) -> 0 : NODE.leaseTtl)
  fi
}

/* Seeing an epoch and reclaiming are one step, because a node can do nothing between the two. */
inline enterEpoch(target) {
  printf("node %d enters epoch %d on server %d\n", n, SERVER.epoch, target);
#ifdef NO_VIEW_VERSION_RESET
  /* A version from another server may exceed the versions of the sessions that this one has. */
  readSessions(target);
  NODE.versionSet = (NODE.serverIndex != target && NODE.view != 0 -> sessionSet : 0);
#else
  NODE.versionSet = 0;
#endif
  NODE.epoch = SERVER.epoch;
  NODE.serverIndex = target;
  NODE.isRenewable = false;
  NODE.hasStaleCheck = false;
#ifndef NO_REPLY_EPOCH_CHECK
  clearReply(n);
#endif
#ifndef NO_RECLAIM
  reclaimLock()
#endif
}

inline renewSession() {
  if
  :: STORE.sessionTtl[n] == 0 ->
    for (i : 0 .. NODES - 1) {
      nodes[i].versionSet = nodes[i].versionSet & (nodes[i].epoch == NODE.epoch -> ~BIT(n) : 255)
    }
  :: else
  fi;
  STORE.sessionTtl[n] = GRACE
}

inline recordReport() {
  if
  :: STORE.reportedSet == 0 ->
#if !defined(NO_MIN_RECOVERY) && !defined(NO_MINIMUM_FROM_FIRST_REPORT)
    STORE.minimumTtl = MIN_RECOVERY;
#endif
    STORE.recoveryTtl = (STORE.recoveryTtl > 0 -> STORE.recoveryTtl : GRACE)
  :: else
  fi;
#ifdef NO_UNION
  STORE.awaitedSet = (STORE.hasConfirmedReport -> STORE.awaitedSet : NODE.view);
#else
  STORE.awaitedSet = STORE.awaitedSet | NODE.view;
#endif
  STORE.reportedSet = STORE.reportedSet | BIT(n);
  STORE.awaitedSet = STORE.awaitedSet & ~STORE.reportedSet;
  isConfirmedReply = NODE.confirmedTtl > 0;
  STORE.confirmedSet = STORE.confirmedSet | (isConfirmedReply << n);
#ifdef NO_CONFIRMED_REPORT
  STORE.hasConfirmedReport = true;
#else
  STORE.hasConfirmedReport = STORE.hasConfirmedReport || isConfirmedReply;
#endif
  haveAllReported = STORE.hasConfirmedReport && STORE.awaitedSet == 0;
  isOnlyPrimary = STORE.reportAge >= RENEWAL_DELAY;
  if
  :: haveAllReported && STORE.minimumTtl == 0 ->
    printf("the recovery ends early\n");
#ifdef REACH_EARLY_END
    isGoalReached = STORE.reportedSet == BIT(NODES) - 1;
#endif
#ifdef REACH_PURGE
    STORE.hasEndedEarly = true;
#endif
    clearRecovery(NODE.serverIndex)
  :: else
  fi
}

inline confirmSessions() {
  readSessions(NODE.serverIndex);
  if
  :: STORE.confirmedSet == 0 -> STORE.confirmedSet = sessionSet
  :: (STORE.confirmedSet & BIT(n)) && NODE.confirmedTtl > 0 ->
#ifdef NO_VIEW_ACKNOWLEDGEMENT
    STORE.confirmedSet = sessionSet
#else
    STORE.confirmedSet = STORE.confirmedSet | (NODE.versionSet & sessionSet)
#endif
  :: else
  fi;
  isConfirmedReply = (STORE.confirmedSet & BIT(n)) != 0;
  isOnlyPrimary = true;
  if :: !isReplyLost -> NODE.view = sessionSet; NODE.versionSet = sessionSet :: else fi
}

inline recordReply() {
#ifdef NO_TWO_REPLIES
  NODE.confirmedTtl = (isConfirmedReply -> GRACE - checkAge : 0);
#else
  NODE.confirmedTtl = (isConfirmedReply && NODE.confirmedReplyTtl > 0 -> GRACE - checkAge : 0);
  NODE.confirmedReplyTtl = (isConfirmedReply -> GRACE - checkAge : 0);
#endif
  NODE.isRenewable = IS_CONTENDER(n) && (NODE.isRenewable || isOnlyPrimary || !HAS_REPLICA);
#ifdef NO_LIMIT_DELAY
  isOnlyPrimary = true;
#endif
  if
  :: IS_CONTENDER(n) && (isOnlyPrimary || !HAS_REPLICA) ->
#ifdef NO_PROVISIONAL_LIMIT
    NODE.limitTtl = MAX(NODE.limitTtl, GRACE - checkAge)
#else
    NODE.limitTtl = MAX(NODE.limitTtl, MAX(NODE.confirmedTtl, MIN_RECOVERY - checkAge))
#endif
  :: else
  fi;
  NODE.grantWindowTtl = (IS_CONTENDER(n) -> MAX(0, GRANT_WINDOW - checkAge) : 0)
}

inline leaveRegistry() {
  printf("node %d departs\n", n);
  departureCount++;
  STORE.sessionTtl[n] = 0;
  STORE.confirmedSet = STORE.confirmedSet & ~BIT(n);
  NODE.hasDeparted = true;
  NODE.epoch = 0; NODE.view = 0; NODE.confirmedTtl = 0; NODE.confirmedReplyTtl = 0;
  NODE.limitTtl = 0; NODE.grantWindowTtl = 0
}

inline executeHeartbeat() {
  checkAge = (NODE.hasStaleCheck && !IS_AUTHORITY -> staleCheckAge : checkAge);
  printf("node %d heartbeat on server %d: recovering %d, check age %d, reply lost %d\n",
    n, NODE.serverIndex, STORE.isRecovering, checkAge, isReplyLost);
  renewSession();
  if
  :: STORE.isRecovering -> recordReport()
  :: !STORE.isRecovering && !isLeaving -> confirmSessions()
  :: else
  fi;
  if
  :: isLeaving -> leaveRegistry()
  :: !isLeaving && !isReplyLost -> recordReply()
  :: else
  fi;
  /* A confirmed node may reuse an authority check after a successful heartbeat. */
  NODE.hasStaleCheck = NODE.hasStaleCheck && !isReplyLost && NODE.confirmedTtl > 0
}

inline receiveGrant() {
  if
  :: (NODE.isReplyRenewal -> NODE.leaseTtl > 0 : ACCEPTS_GRANT) ->
    printf("node %d accepts: renewal %d\n", n, NODE.isReplyRenewal);
#ifdef REACH_GRANT_AFTER_FAILOVER
    isGoalReached = !NODE.isReplyRenewal && NODE.serverIndex == 1;
#endif
#ifdef REACH_RENEWAL_DURING_RECOVERY
    isGoalReached = NODE.isReplyRenewal && NODE.serverIndex == 1 && STORE.isRecovering;
#endif
#ifdef REACH_SURVIVAL
    NODE.hasReclaimedLock = NODE.hasReclaimedLock && NODE.isReplyRenewal;
    isGoalReached = NODE.hasReclaimedLock && NODE.serverIndex == 1 && !STORE.isRecovering;
#endif
    NODE.leaseTtl = NODE.replyLeaseTtl
  :: else
  fi;
  clearReply(n)
}

inline executeGrant() {
  printf("server %d grants to node %d: renewal %d\n", NODE.serverIndex, n, NODE.leaseTtl > 0);
#ifdef REACH_PURGE
  isGoalReached = STORE.isEntryStale && STORE.hasEndedEarly && STORE.owner != n;
#endif
  NODE.isReplyRenewal = NODE.leaseTtl > 0;
  NODE.replyLeaseTtl = LEASE_TTL;
  STORE.isEntryStale = STORE.isEntryStale && NODE.isReplyRenewal;
  STORE.owner = n;
  STORE.entryTtl = LEASE_TTL;
  if :: !DELAYED_GRANTS -> receiveGrant() :: else fi
}

/* Also rolls back a rejected grant, and removes the entry of a lock that has ended. */
inline releaseLock() {
  printf("node %d releases\n", n);
  NODE.leaseTtl = 0;
  clearReply(n);
  writeEntry(NODE.serverIndex, NONE, 0)
}

#define CAN_ENTER(target) (!NODE.hasDeparted && servers[target].epoch > NODE.epoch)

proctype RunNode(byte n) {
  do
  :: d_step { CAN_ENTER(0) -> enterEpoch(0); finishStep() }
#if HAS_REPLICA
  :: d_step { CAN_ENTER(1) -> enterEpoch(1); finishStep() }
#endif
  :: atomic {
      IS_CURRENT && (IS_AUTHORITY || NODE.hasStaleCheck) ->
      if
      :: isReplyLost = false
      :: LOST_REPLIES -> isReplyLost = true
      :: DELAYED_HEARTBEATS -> checkAge = 1
      :: departureCount < DEPARTURES && NODE.leaseTtl == 0 && NODE.replyLeaseTtl == 0 -> isLeaving = true
      fi;
      d_step { executeHeartbeat(); finishStep() }
    }
  :: d_step { IS_CURRENT && NODE.replyLeaseTtl == 0 && (CAN_GRANT || CAN_RENEW) -> executeGrant(); finishStep() }
#if DELAYED_GRANTS
  :: d_step { NODE.replyLeaseTtl > 0 -> receiveGrant(); finishStep() }
#endif
  :: d_step { IS_CURRENT && STORE.owner == n -> releaseLock(); finishStep() }
  od
}

init {
  atomic {
    servers[0].epoch = 1;
    run RunServer(0);
#if HAS_REPLICA
    run RunServer(1);
#endif
    run RunNode(0);
    run RunNode(1);
#if NODES > 2
    run RunNode(2)
#endif
  }
}

-- A lock's waiters are a sorted set beside it:
--
--   <name>    scored by its ticket, which gives the order of arrival
--   !<name>   scored by minus its expiry time, which each poll resets to now + WAITER_TTL_MS
--   !+<name>  scored like !<name>; marks a waiter that is exempt from the wake timeout
--   !>        scored by minus the admission cursor (admission.lua)
--
-- A notified waiter that is not fair expires after WAKE_TIMEOUT_MS, so that a dead one blocks the
-- queue only briefly. A waiter that was merely slow returns with its ticket, and is then exempt.
--
-- Uses:    call, nowMs, formatInteger, incrementCounter, parseMaxHolders, MAX_SWEPT_ENTRIES
-- Defines: WAITER_TTL_MS, MAX_SCANNED_WAITERS, channelPrefix, isFair, readTicket, readCursor, writeCursor,
--          enqueue, dequeue, readWaiters, readWaiterExpiry, sweepAndReadHead, publishWakeUp, notifyWaiter
local WAITER_TTL_MS = 3500
local WAKE_TIMEOUT_MS = 250
local MAX_SCANNED_WAITERS = 64
local EXPIRY_MARK, EXEMPT_MARK, CURSOR = '!', '!+', '!>'

local channelPrefix = ARGV[4]

-- The waiters that were notified in this batch and have not polled since.
local notifiedNames = {}

-- Formatted once per batch, on first use.
local wakeTimeoutScore

local function isFair(name)
  return string.find(name, '^v1:%d+:f') ~= nil
end

-- Returns nil if `name` is not queued.
local function readTicket(queue, name)
  return tonumber(call('ZSCORE', queue, name))
end

local function readCursor(queue)
  return -(call('ZSCORE', queue, CURSOR) or 0)
end

local function hasWaiterUpTo(queue, ticket)
  return call('ZCOUNT', queue, '(0', formatInteger(ticket)) > 0
end

-- The cursor exists only while a waiter is at or before it, so it never keeps the queue alive.
local function writeCursor(queue, ticket)
  if hasWaiterUpTo(queue, ticket) then
    call('ZADD', queue, formatInteger(-ticket), CURSOR)
  else
    call('ZREM', queue, CURSOR)
  end
end

local function removeCursorIfUnused(queue)
  local cursor = readCursor(queue)
  if cursor > 0 and not hasWaiterUpTo(queue, cursor) then call('ZREM', queue, CURSOR) end
end

-- Adds a refused waiter or extends its TTL, and returns its ticket. `request.ticket` is optional;
-- `request.wasQueued` means that a missing entry has expired.
local function enqueue(queue, name, request)
  notifiedNames[name] = nil
  local expiryScore = formatInteger(-(nowMs + WAITER_TTL_MS))
  local ticket = readTicket(queue, name)
  local isLast = not ticket and not request.ticket
  if ticket then
    call('ZADD', queue, 'XX', expiryScore, EXPIRY_MARK .. name, expiryScore, EXEMPT_MARK .. name)
  else
    ticket = request.ticket or incrementCounter()
    call('ZADD', queue, formatInteger(ticket), name, expiryScore, EXPIRY_MARK .. name)
    if request.wasQueued and not isFair(name) then call('ZADD', queue, expiryScore, EXEMPT_MARK .. name) end
  end
  call('PEXPIRE', queue, WAITER_TTL_MS)
  if not isLast and ticket <= readCursor(queue) then
    writeCursor(queue, ticket - 1)
  end
  return ticket
end

-- Returns whether `name` was queued.
local function dequeue(queue, name)
  local wasQueued = call('ZREM', queue, name, EXPIRY_MARK .. name, EXEMPT_MARK .. name) > 0
  if wasQueued and parseMaxHolders(name) ~= 1 then removeCursorIfUnused(queue) end
  return wasQueued
end

-- Returns the names of up to `limit` waiters, after `afterTicket` unless that is nil. Converting
-- numbers to text is the slowest part of a command, so this reads no scores and passes strings.
local function readWaiters(queue, limit, afterTicket)
  local minScore = afterTicket and '(' .. formatInteger(afterTicket) or '(0'
  return call('ZRANGEBYSCORE', queue, minScore, '+inf', 'LIMIT', '0', limit)
end

local function readWaiterExpiry(queue, name)
  local score = call('ZSCORE', queue, EXPIRY_MARK .. name)
  return score and -score or math.huge
end

-- Removes up to MAX_SWEPT_ENTRIES expired entries, and returns their number.
local function sweepQueue(queue)
  local members = call('ZRANGEBYSCORE', queue, formatInteger(-nowMs), '(0', 'LIMIT', '0', MAX_SWEPT_ENTRIES)
  local expiredCount = #members
  if expiredCount > 0 then
    for i = 1, expiredCount do
      members[expiredCount + i] = string.sub(members[i], #EXPIRY_MARK + 1)
    end
    call('ZREM', queue, unpack(members))
    removeCursorIfUnused(queue)
  end
  return expiredCount
end

-- Returns the first waiter after a sweep, or nil if there is none.
local function sweepAndReadHead(queue)
  local expiredCount = sweepQueue(queue)
  local name = readWaiters(queue, '1')[1]
  return name and { name = name, maxHolders = parseMaxHolders(name), expiredCount = expiredCount }
end

-- A wake-up is only a hint, so an ACL that forbids PUBLISH must not fail the operation.
local function publishWakeUp(name)
  redis.pcall('PUBLISH', channelPrefix .. string.match(name, '^v1:%d+:.:([^:]+)'), name)
end

-- Starts the wake timeout of `name` and publishes its wake-up, unless that timeout is already
-- running. A waiter with no wake timeout keeps no such record, so it is notified only if
-- `isNewlyAdmitted`.
local function notifyWaiter(queue, name, isNewlyAdmitted)
  if notifiedNames[name] then return end
  local mustPublish = isNewlyAdmitted
  if not isFair(name) and not call('ZSCORE', queue, EXEMPT_MARK .. name) then
    wakeTimeoutScore = wakeTimeoutScore or formatInteger(-(nowMs + WAKE_TIMEOUT_MS))
    mustPublish = call('ZADD', queue, 'XX', 'GT', 'CH', wakeTimeoutScore, EXPIRY_MARK .. name) == 1
  end
  if mustPublish then
    notifiedNames[name] = true
    publishWakeUp(name)
  end
end

-- Decides which waiters may be granted, and notifies them. Nothing here grants a lock.
--
-- Readers and permits are admitted many at a time. The admission cursor is the ticket of the last
-- one notified: every waiter up to it has the same maxHolders. Each operation advances the cursor by
-- at most MAX_SCANNED_WAITERS, and the notified waiters' own requests advance it further, so each
-- waiter is scanned once however long the queue is.
--
-- Uses:    call, nowMs, formatInteger, and holders.lua, holder_expiry.lua and queue.lua
-- Defines: advanceQueue, isAdmitted, mayHaveFairWaiter

-- Returns the first waiter of another kind if the scan met one, and whether it stopped at its limit.
local function advanceCursor(queue, holders, maxHolders, requester)
  local cursor, limit = readCursor(queue), MAX_SCANNED_WAITERS
  if maxHolders > 0 then
    local admittedCount = cursor > 0 and call('ZCOUNT', queue, '(0', formatInteger(cursor)) or 0
    limit = math.min(limit, maxHolders - holders.count - admittedCount)
    if limit <= 0 then return nil, false end
  end
  local waiters, lastAdmitted, blocker = readWaiters(queue, limit, cursor), nil, nil
  for _, name in ipairs(waiters) do
    if parseMaxHolders(name) ~= maxHolders then
      blocker = name
      break
    end
    if name ~= requester then notifyWaiter(queue, name, true) end
    lastAdmitted = name
  end
  if lastAdmitted then writeCursor(queue, readTicket(queue, lastAdmitted)) end
  return blocker, not blocker and #waiters == MAX_SCANNED_WAITERS
end

-- Notifies the waiters from `head` on that have capacity, except `requester`, which is nil after a
-- release. Returns whether `head` has capacity, then the results of advanceCursor.
local function advanceQueue(queue, holders, head, requester)
  if not head or not hasCapacity(head.maxHolders, holders.count, holders.maxHolders) then
    return false
  elseif head.maxHolders ~= 1 then
    return true, advanceCursor(queue, holders, head.maxHolders, requester)
  end
  notifyWaiter(queue, head.name, requester == nil or head.expiredCount > 0)
  return true
end

-- Returns whether a reader or permit with `ticket` can hold together with all waiters ahead of it.
-- `blocker` and `isIncomplete` are the results of advanceCursor.
local function canJoinWaitersAhead(queue, holders, maxHolders, ticket, blocker, isIncomplete)
  if maxHolders > 1 then
    local aheadCount = call('ZCOUNT', queue, '(0', ticket == math.huge and '+inf' or formatInteger(ticket - 1))
    return hasCapacity(maxHolders, holders.count + aheadCount, maxHolders)
  elseif isIncomplete then
    return ticket <= readCursor(queue)
  end
  return not blocker or ticket < readTicket(queue, blocker)
end

-- Returns whether `name` may be granted now. If not, also returns the time at which the waiters
-- ahead may stop blocking it without a wake-up, if there is such a time. `ticket` is the client's,
-- and may be nil.
local function isAdmitted(queue, holders, name, ticket)
  local maxHolders = parseMaxHolders(name)
  local hasHolderCapacity = hasCapacity(maxHolders, holders.count, holders.maxHolders)
  local head = sweepAndReadHead(queue)
  if not head then return hasHolderCapacity end

  local isFirst = head.name == name
  if hasHolderCapacity and not isFirst then
    ticket = readTicket(queue, name) or ticket or math.huge
    isFirst = ticket < math.huge and ticket < readTicket(queue, head.name)
  end
  if isFirst and maxHolders == 1 then return hasHolderCapacity end

  local isHeadAdmitted, blocker, isIncomplete = advanceQueue(queue, holders, head, name)
  if hasHolderCapacity then
    if isFirst or (maxHolders == head.maxHolders and maxHolders ~= 1
      and canJoinWaitersAhead(queue, holders, maxHolders, ticket, blocker, isIncomplete)) then
      return true
    elseif isIncomplete or head.expiredCount == MAX_SWEPT_ENTRIES then
      return false, nowMs
    end
  end
  return false, isHeadAdmitted and readWaiterExpiry(queue, head.name)
end

-- True also if the queue is too long to tell.
local function mayHaveFairWaiter(queue)
  local waiters = readWaiters(queue, MAX_SCANNED_WAITERS)
  for _, name in ipairs(waiters) do
    if isFair(name) then return true end
  end
  return #waiters == MAX_SCANNED_WAITERS
end
